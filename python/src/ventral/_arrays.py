"""Copies arrays between NumPy and Java, in bulk."""

from collections.abc import Iterable
from typing import Any

import jpype
import jpype.nio
import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from ventral._jvm import Java, api, java

Floats = NDArray[np.float32]

_MOST_VALUES = 2**29 - 1  # A Java buffer holds under 2 GiB.


def to_java(values: NDArray[Any]) -> Java:
    """Returns an Array of the same shape, in float32 and row-major order."""
    _check_size(values.size)
    floats = _as_float32(values)
    array = api("engine.Array").zeros(api("engine.Shape").of(*values.shape))
    if floats.size:
        _buffer(floats).asFloatBuffer().get(array.data())
    return array


def to_numpy(array: Java) -> Floats:
    values = np.empty(tuple(array.shape().extents()), np.float32)
    copy_into(values, array.data())
    return values


def to_dict(arrays: Java) -> dict[str, Floats]:
    return {str(name): to_numpy(array) for name, array in arrays.items()}


class Rows:
    """A matrix with a row for each image, filled as the results arrive."""

    def __init__(self, what: str, count: int) -> None:
        self.matrix = np.empty((count, 0), np.float32)
        self._what = what
        self._filled = 0

    def append(self, parts: list[Java]) -> None:
        sizes = [len(part.data()) for part in parts]
        if self._filled == 0:
            self.matrix = np.empty((len(self.matrix), sum(sizes)), np.float32)
        if sum(sizes) != self.matrix.shape[1]:
            raise ValueError(
                f"{self._what} has {sum(sizes)} values for image {self._filled} but"
                f" {self.matrix.shape[1]} for image 0; one matrix needs images of one shape"
            )
        pieces = np.split(self.matrix[self._filled], np.cumsum(sizes)[:-1])
        for piece, part in zip(pieces, parts, strict=True):
            copy_into(piece, part.data())
        self._filled += 1


def copy_into(target: NDArray[Any], source: Java) -> None:
    """Fills contiguous float32 or int32 values from the start of a Java array."""
    if target.size:
        _check_size(target.size)
        buffer = _buffer(target)
        view = buffer.asFloatBuffer() if target.dtype == np.float32 else buffer.asIntBuffer()
        view.put(source, 0, target.size)


def java_bytes(data: bytes | NDArray[np.uint8]) -> Java:
    array = jpype.JArray(jpype.JByte)(len(data))
    if len(data):
        jpype.nio.convertToDirectBuffer(data).get(array)
    return array


def signals(matrix: Any) -> Java:
    """Returns Signals that convert a dense or CSR matrix a chunk at a time, as Java asks."""

    def read(start: int, stop: int) -> Java:
        rows = matrix[int(start) : int(stop)]
        return to_java(rows.toarray() if scipy.sparse.issparse(rows) else rows)

    count, length = matrix.shape
    methods = {"count": lambda: count, "length": lambda: length, "read": read}
    return jpype.JProxy(api("sparse.Signals"), dict=methods)


def to_csr(chunks: Iterable[Java], shape: tuple[int, int]) -> scipy.sparse.csr_array:
    """Joins SparseArrays of neighbouring rows."""
    starts = [np.zeros(1, np.int64)]
    columns = np.empty(0, np.int32)
    values = np.empty(0, np.float32)
    rows = entries = 0
    for chunk in chunks:
        chunk_starts = np.empty(chunk.shape().rows() + 1, np.int32)
        copy_into(chunk_starts, chunk.starts())
        starts.append(chunk_starts[1:].astype(np.int64) + entries)
        rows += len(chunk_starts) - 1
        end = entries + int(chunk_starts[-1])
        if end > len(values):
            # Room for all the rows at the density so far, so that entries are copied just once.
            room = int(1.1 * end * shape[0] / rows) + 1
            columns = _grown(columns[:entries], room)
            values = _grown(values[:entries], room)
        copy_into(columns[entries:end], chunk.columns())
        copy_into(values[entries:end], chunk.values())
        entries = end
    # Much of scikit-learn takes only 32-bit indices.
    indptr = np.concatenate(starts, dtype=np.int32 if entries < 2**31 else np.int64)
    return scipy.sparse.csr_array((values[:entries], columns[:entries], indptr), shape=shape)


def _as_float32(values: NDArray[Any]) -> Floats:
    faults: set[str] = set()
    with np.errstate(over="call", under="call", call=lambda fault, _: faults.add(fault)):
        floats: Floats = np.require(values, np.float32, ["C", "A"])
    if "overflow" in faults:
        raise ValueError("some values are too large for float32; scale them down")
    if "underflow" in faults and values.ndim == 2:
        # A tiny value matters only if its whole row is tiny.
        largest = np.abs(values).max(axis=1)
        if np.any((largest > 0) & (largest < np.finfo(np.float32).tiny)):
            raise ValueError("some rows are too small for float32; scale them up")
    return floats


def _grown(values: NDArray[Any], size: int) -> NDArray[Any]:
    grown = np.empty(size, values.dtype)
    grown[: len(values)] = values
    return grown


def _buffer(values: NDArray[Any]) -> Java:
    order = java("java.nio.ByteOrder").nativeOrder()
    return jpype.nio.convertToDirectBuffer(values.reshape(-1).view(np.uint8)).order(order)


def _check_size(size: int) -> None:
    if size > _MOST_VALUES:
        raise ValueError(f"an array of {size} values is too large; the most is {_MOST_VALUES}")
