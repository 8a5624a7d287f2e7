"""Sparse coding, and image features and labels with no pretrained weights.

The estimators follow scikit-learn. The work is done by Ventral's Java library, in one JVM that
starts inside this process on first use.
"""

from ventral._engine import engines
from ventral._layers import layers
from ventral.images import ImageClassifier, ImageFeatures, list_images, presets
from ventral.sparse import KSVD, SparseCoder

__all__ = [
    "KSVD",
    "ImageClassifier",
    "ImageFeatures",
    "SparseCoder",
    "engines",
    "layers",
    "list_images",
    "presets",
]
