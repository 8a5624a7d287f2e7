"""Writes the scores that KernelMachineTest expects of MKL, from NumPy and SciPy."""

from pathlib import Path

import numpy as np
from scipy.optimize import nnls
from scipy.spatial.distance import cdist, pdist

TRAIN, CLASSES = 45, 3
row, column = np.indices((60, 10))
labels = row[:, 0] % CLASSES
x = (1 + column) * np.sin(row * row + 7.0 * column * row) + 3 * (column % CLASSES == row % CLASSES)
x = (x - x[:TRAIN].mean(0)) / x[:TRAIN].std(0)

kernels = []
for feature in (x[:, :6], x[:, 6:]):
    trained = feature[:TRAIN]
    scale = np.sqrt(feature.shape[1] / 5)
    kernels.append(scale * feature @ trained.T / (trained**2).sum(1).mean())
    distances = cdist(feature, trained, "sqeuclidean") / pdist(trained, "sqeuclidean").mean()
    for gamma in (0.125, 0.5):
        kernels.append(scale * np.exp(-gamma * distances) / (1 - np.exp(-gamma)))


def squared_hinge(gram, signs):
    """Solves the dual at C = 1 exactly, as non-negative least squares."""
    root = np.linalg.cholesky(np.outer(signs, signs) * gram + np.eye(TRAIN) / 2)
    return signs * nnls(root.T, np.linalg.solve(root, np.ones(TRAIN)))[0]


targets = [np.where(labels[:TRAIN] == label, 1, -1) for label in range(CLASSES)]
weights = np.full(len(kernels), 1 / len(kernels))
for _ in range(10):
    mixed = np.tensordot(weights, kernels, 1) + 1
    alpha = np.array([squared_hinge(mixed[:TRAIN], signs) for signs in targets])
    moved = np.sqrt(weights * [np.trace(alpha @ kernel[:TRAIN] @ alpha.T) for kernel in kernels])
    moved /= moved.sum()
    if np.abs(moved - weights).max() < 0.01:
        break
    weights = moved

np.save(Path(__file__).parent / "mkl-scores.npy", (mixed[TRAIN:] @ alpha.T).astype(np.float32))
