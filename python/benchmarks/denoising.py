"""Denoises a picture as Elad and Aharon (2006) do, with Ventral and with scikit-learn's OMP.

Both start from the same atoms and learn from the same patches. Ventral's time includes starting
its JVM. Set OMP_NUM_THREADS to give both the same threads.
"""

import time
from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from skimage.data import camera
from skimage.metrics import peak_signal_noise_ratio
from sklearn.linear_model import orthogonal_mp_gram

import ventral

Values = NDArray[np.float64]
Approximation = Callable[[Values, Values, Values], Values]

SIGMA = 25
MAX_ERROR = 1.15 * SIGMA * 8
ITERATIONS = 10


def with_ventral(atoms: Values, training: Values, patches: Values) -> Values:
    ksvd = ventral.KSVD(dict_init=atoms, max_error=MAX_ERROR, max_iter=ITERATIONS, verbose=False)
    return ksvd.inverse_transform(ksvd.fit(training).transform(patches))


def with_scikit_learn(atoms: Values, training: Values, patches: Values) -> Values:
    """scikit-learn has no KSVD, so the update is the fast one of Rubinstein et al. (2008)."""
    atoms = atoms / np.linalg.norm(atoms, axis=1, keepdims=True)
    training = training[needs_atoms(training)]
    for _ in range(ITERATIONS):
        codes = pursue(atoms, training)
        residuals = training - codes @ atoms
        for index in range(len(atoms)):
            users = np.flatnonzero(codes[:, index])
            if len(users):
                unexplained = residuals[users] + np.outer(codes[users, index], atoms[index])
                atom = codes[users, index] @ unexplained
                atoms[index] = atom / np.linalg.norm(atom)
                residuals[users] = unexplained - np.outer(unexplained @ atoms[index], atoms[index])
    result = np.zeros_like(patches)
    coded = needs_atoms(patches)
    result[coded] = pursue(atoms, patches[coded]) @ atoms
    return result


def needs_atoms(patches: Values) -> NDArray[np.bool_]:
    """scikit-learn would give an atom even to a patch that is within the bound."""
    return np.asarray(np.linalg.norm(patches, axis=1) > MAX_ERROR)


def pursue(atoms: Values, patches: Values) -> Values:
    energies = np.sum(patches**2, axis=1)
    codes: Values = orthogonal_mp_gram(
        atoms @ atoms.T, atoms @ patches.T, tol=MAX_ERROR**2, norms_squared=energies, copy_Xy=False
    )
    return codes.T


def denoise(noisy: Values, approximate: Approximation) -> Values:
    windows = sliding_window_view(noisy, (8, 8))
    means = windows.mean(axis=(2, 3), keepdims=True)
    centred = windows - means
    cosines = np.cos(np.outer(np.arange(16), np.arange(8)) * np.pi / 16)
    cosines[1:] -= cosines[1:].mean(axis=1, keepdims=True)
    atoms = np.asarray(np.kron(cosines, cosines), np.float64)
    patches = approximate(atoms, centred[::2, ::2].reshape(-1, 64), centred.reshape(-1, 64))
    patches = patches.reshape(windows.shape) + means

    height, width = windows.shape[:2]
    total, weight = 30 / SIGMA * noisy, np.full(noisy.shape, 30 / SIGMA)
    for y, x in np.ndindex(8, 8):
        total[y : y + height, x : x + width] += patches[:, :, y, x]
        weight[y : y + height, x : x + width] += 1
    return np.asarray(np.clip(total / weight, 0, 255))


def main() -> None:
    clean = camera().astype(np.float64)
    noisy = clean + SIGMA * np.random.default_rng(0).standard_normal(clean.shape)
    for name, approximate in ("Ventral", with_ventral), ("scikit-learn", with_scikit_learn):
        wall, cpu = time.perf_counter(), time.process_time()
        denoised = denoise(noisy, approximate)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        psnr = peak_signal_noise_ratio(clean, denoised, data_range=255)
        print(f"{name:12} {psnr:.2f} dB, wall {wall:5.1f} s, CPU {cpu:5.1f} s")


if __name__ == "__main__":
    main()
