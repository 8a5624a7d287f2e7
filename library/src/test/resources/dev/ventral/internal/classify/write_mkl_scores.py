"""Writes the scores that KernelMachineTest expects of MKL, from NumPy and scikit-learn."""

from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist, pdist
from sklearn.svm import SVC

TRAIN, CLASSES = 45, 3
row, column = np.indices((60, 10))
labels = row[:, 0] % CLASSES
x = (1 + column) * np.sin(row * row + 7.0 * column * row) + 3 * (column % CLASSES == row % CLASSES)
x = (x - x[:TRAIN].mean(0)) / x[:TRAIN].std(0)

kernels = []
for feature in (x[:, :6], x[:, 6:]):
    trained = feature[:TRAIN]
    kernels.append(feature @ trained.T / (trained**2).sum(1).mean())
    distances = cdist(feature, trained, "sqeuclidean") / pdist(trained, "sqeuclidean").mean()
    kernels += [np.exp(-gamma * distances) for gamma in (0.25, 1, 4)]

weights = np.full(len(kernels), 1 / len(kernels))
for _ in range(20):
    mixed = np.tensordot(weights, kernels, 1)
    machines = [
        SVC(kernel="precomputed", tol=1e-8).fit(mixed[:TRAIN], labels[:TRAIN] == label)
        for label in range(CLASSES)
    ]
    alpha = np.zeros((CLASSES, TRAIN))
    for label, machine in enumerate(machines):
        alpha[label, machine.support_] = machine.dual_coef_
    moved = weights * np.sqrt([np.trace(alpha @ kernel[:TRAIN] @ alpha.T) for kernel in kernels])
    moved /= moved.sum()
    if np.abs(moved - weights).max() < 1e-3:
        break
    weights = moved

scores = np.column_stack([machine.decision_function(mixed[TRAIN:]) for machine in machines])
np.save(Path(__file__).parent / "mkl-scores.npy", scores.astype(np.float32))
