"""Dense SIFT and the Fisher vector by VLFeat's C library, which lies beside this Python."""

import ctypes
import sys
from collections.abc import Callable
from ctypes import c_int, c_size_t, c_void_p
from pathlib import Path

import harness
import numpy as np

VL = ctypes.CDLL(str(Path(sys.prefix, "lib", "libvl.so")))
VL.vl_get_version_string.restype = ctypes.c_char_p
VL.vl_dsift_new_basic.restype = c_void_p
__version__ = VL.vl_get_version_string().decode()

FLOAT32 = 1
STRIDE, CELL, LENGTH = 2, 4, 128


class Dsift(ctypes.Structure):
    """The start of VlDsiftFilter, whose accessors are inline and so not in the library."""

    _fields_ = (
        ("sizes_and_geometry", c_int * 13),
        ("flat_window", c_int),
        ("window_size", ctypes.c_double),
        ("frames", c_int),
        ("length", c_int),
        ("keypoints", c_void_p),
        ("descriptors", ctypes.POINTER(ctypes.c_float)),
    )


def address(array: harness.Floats) -> c_void_p:
    return c_void_p(array.ctypes.data)


def dense_sift(image: harness.Floats, ours: harness.Floats) -> Callable[[], object]:
    """Uses the flat window, VLFeat's fastest. Its cells lie half a pixel from Ventral's."""
    inner = np.ascontiguousarray(image[1:-2, 1:-2, 0])
    height, width = inner.shape
    handle = c_void_p(VL.vl_dsift_new_basic(width, height, STRIDE, CELL))
    state = ctypes.cast(handle, ctypes.POINTER(Dsift)).contents
    state.flat_window = 1

    def describe() -> None:
        VL.vl_dsift_process(handle, address(inner))

    describe()
    theirs = np.ctypeslib.as_array(state.descriptors, (state.frames, LENGTH))
    likeness = np.corrcoef(theirs.ravel(), ours.ravel())[0, 1]
    if not likeness > 0.7:
        raise SystemExit(f"VLFeat's descriptors correlate with Ventral's by only {likeness:.2f}")
    return describe


def fisher(folder: Path, maps: harness.Floats, ours: harness.Floats) -> Callable[[], object]:
    """Widens Gaussians of one weight and size, which shares points as a temperature does."""
    axes, means = harness.load(folder, "axes"), harness.load(folder, "means")
    span, temperature = harness.load(folder, "settings").ravel()
    variances = harness.load(folder, "variances") * temperature
    count, length = means.shape
    priors = np.full(count, 1 / count, np.float32)
    down, across, channels = maps.shape
    rows, columns = np.indices((down, across)).reshape(2, -1) + 0.5
    places = (span * (np.stack([rows / down, columns / across], 1) - 0.5)).astype(np.float32)
    descriptors = maps.reshape(-1, channels)
    sums = np.empty((2, count, length), np.float32)

    def encode() -> harness.Floats:
        points = np.hstack(
            [np.copysign(np.sqrt(np.abs(descriptors)), descriptors) @ axes.T, places]
        )
        mixture = (c_size_t(length), c_size_t(count), address(variances), address(priors))
        data = (address(points), c_size_t(len(points)))
        VL.vl_fisher_encode(address(sums), FLOAT32, address(means), *mixture, *data, 0)
        roots: harness.Floats = np.copysign(np.sqrt(np.abs(sums)), sums)
        return roots

    # Only the first half, of the means, is the same under a wider Gaussian.
    theirs, first = encode()[0], ours.reshape(sums.shape)[0]
    norms = np.linalg.norm(theirs, axis=1) * np.linalg.norm(first, axis=1)
    likeness = np.median((theirs * first).sum(axis=1) / np.maximum(norms, 1e-30))
    if not likeness > 0.99:
        raise SystemExit(f"VLFeat's Fisher vector has a cosine of only {likeness:.2f} to Ventral's")
    return encode


def main() -> None:
    args = harness.arguments()
    maps, ours = harness.load(args.folder, "input"), harness.load(args.folder, "output")
    call = dense_sift(maps, ours) if maps.shape[2] == 1 else fisher(args.folder, maps, ours)
    harness.report(args.count, args.seconds, [call])


if __name__ == "__main__":
    main()
