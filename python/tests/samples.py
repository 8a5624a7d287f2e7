"""A recipe and images that are small enough to learn in a moment."""

from pathlib import Path

import numpy as np

CHECKOUT = Path(__file__).parents[2]

TINY = """
[layer.input]
type = "input"
size = 24
color = "gray"

[layer.patches]
type = "omp"
window = 5
atoms = 12
sparsity = 2
samples = 400
iterations = 2

[layer.pooled]
type = "pyramid"
"""

DIRECTIONS = {"across": (0, 1), "down": (1, 0), "slanted": (1, 1)}


def stripes(count, seed):
    """Returns noisy uint8 gratings of 24 x 32 pixels, and their directions."""
    random = np.random.default_rng(seed)
    labels = np.resize(list(DIRECTIONS), count)
    y, x = np.mgrid[:24, :32]
    waves = [
        np.sin(DIRECTIONS[label][0] * x + DIRECTIONS[label][1] * y + random.uniform(0, 6))
        for label in labels
    ]
    noise = random.uniform(-20, 20, np.shape(waves))
    return (128 + 90 * np.array(waves) + noise).astype(np.uint8), labels
