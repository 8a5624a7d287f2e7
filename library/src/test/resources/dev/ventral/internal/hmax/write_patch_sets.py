"""Writes the patch sets beside this file, with SciPy (version 5) and h5py (7.3)."""

from pathlib import Path

import h5py
import numpy as np
import scipy.io


def patches(side, count, dtype):
    """Each value spells its own place: 1000 patch + 100 row + 10 column + orientation."""
    row, column, orientation, patch = np.indices((side, side, 4, count))
    values = 1000 * patch + 100 * row + 10 * column + orientation
    return values.reshape(-1, count, order="F").astype(dtype)


cell = np.empty((1, 3), dtype=object)
cell[0] = [patches(3, 2, np.float64), np.zeros((0, 0)), patches(2, 3, np.float32)]
variables = {"cPatches": cell, "patchSizes": np.array([[3.0, 2.0]])}
here = Path(__file__).parent
scipy.io.savemat(here / "version5.mat", variables, do_compression=True)


def store(group, name, matlab_class, data, **options):
    dataset = group.create_dataset(name, data=data, **options)
    dataset.attrs["MATLAB_class"] = np.bytes_(matlab_class)
    return dataset


# Version 7.3 transposes every array, and a cell array refers to its elements in #refs#.
with h5py.File(here / "version73.mat", "w", userblock_size=512) as file:
    elements = file.create_group("#refs#")
    empty = store(elements, "a", "canonical empty", np.zeros(2, np.uint64))
    empty.attrs["MATLAB_empty"] = np.uint8(1)
    first = store(elements, "c", "double", cell[0, 0].T, compression="gzip")
    last = store(elements, "b", "single", cell[0, 2].T)
    store(file, "cPatches", "cell", [[first.ref], [empty.ref], [last.ref]], dtype=h5py.ref_dtype)
    store(file, "patchSizes", "double", variables["patchSizes"].T)
with (here / "version73.mat").open("r+b") as file:
    file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
