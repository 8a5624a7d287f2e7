"""Turns paths, arrays and Pillow images into Java's ImageSources."""

import io
import os
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from ventral._arrays import java_bytes, to_java
from ventral._jvm import FilePath, Java, api, java, java_path

Picture: TypeAlias = FilePath | NDArray[Any] | Image.Image
Pictures: TypeAlias = Iterable[Picture] | NDArray[Any]

_COLOUR_CHANNELS = (3, 4)


def listed(images: Pictures) -> Sequence[Any]:
    """Returns the images of a collection, refusing what is more likely one image than many."""
    if isinstance(images, str | os.PathLike):
        raise ValueError(
            f"give a list of images, not the one path '{images}'; ventral.list_images reads a"
            " folder or a CSV list"
        )
    if isinstance(images, Image.Image) or not isinstance(images, Iterable):
        raise ValueError(f"give a list of images, not one {type(images).__name__}")
    if hasattr(images, "__array__"):
        images = _unstacked(np.asarray(images))
    pictures = list(images)
    if not pictures:
        raise ValueError("there are no images; give at least one")
    return pictures


def stream(images: Sequence[Any]) -> Java:
    """Returns a Stream that converts each image only when Java is ready for it."""
    indices = java("java.util.stream.IntStream").range(0, len(images))
    return indices.mapToObj(lambda index: source(int(index), images[index]))


def dataset(images: Sequence[Any], labels: Sequence[str] | None = None) -> Java:
    entries = java("java.util.ArrayList")()
    for index, image in enumerate(images):
        if java("java.lang.Thread").currentThread().isInterrupted():
            raise InterruptedError
        label = None if labels is None else labels[index]
        entries.add(api("dataset.Dataset$Entry")(source(index, image), label))
    return api("dataset.Dataset").of(entries)


def source(index: int, image: Any) -> Java:
    sources = api("image.ImageSource")
    name = f"image {index}"
    if isinstance(image, str | os.PathLike):
        return sources.of(java_path(image))
    if isinstance(image, Image.Image):
        return sources.of(name, java_bytes(_encoded(image)))
    return sources.of(name, _decoded(name, np.asarray(image)))


def _unstacked(stack: NDArray[Any]) -> NDArray[Any]:
    if stack.dtype.kind in "OU":
        # A table's one column of paths.
        return stack[:, 0] if stack.ndim == 2 and stack.shape[1] == 1 else stack
    if stack.ndim not in (3, 4) or (stack.ndim == 3 and stack.shape[2] in (1, *_COLOUR_CHANNELS)):
        raise ValueError(
            f"shape {stack.shape} is not a stack of images, (count, height, width) with or without"
            " channels; put a single image in a list, and reshape images that were flattened"
        )
    return stack


def _decoded(name: str, pixels: NDArray[Any]) -> Java:
    if pixels.dtype.kind not in "buif" or pixels.ndim not in (2, 3) or pixels.size == 0:
        raise ValueError(
            f"{name} has type {pixels.dtype} and shape {pixels.shape}; give a path, a Pillow image,"
            " or real numbers of shape (height, width) or (height, width, channels)"
        )
    height, width, channels = np.atleast_3d(pixels).shape
    if height in (1, *_COLOUR_CHANNELS) and channels > max(_COLOUR_CHANNELS):
        raise ValueError(
            f"{name} has shape {pixels.shape}, which seems to have its channels first; move them"
            " last, as with np.moveaxis(image, 0, -1)"
        )
    if pixels.dtype == np.uint8 and channels in (1, 3):
        # A quarter of the memory of floats.
        samples = java_bytes(np.ascontiguousarray(pixels).reshape(-1))
        return api("image.Image").ofBytes(width, height, channels, samples)
    return api("image.Image").ofValues(to_java(pixels), pixels.dtype.name)


def _encoded(image: Image.Image) -> bytes:
    """Returns an uncompressed TIFF, so that Java treats every mode as it does in a file."""
    image = ImageOps.exif_transpose(image)
    if "transparency" in image.info or image.mode in ("PA", "RGBa"):
        image = image.convert("RGBA")
    elif image.mode in ("HSV", "LAB", "RGBX", "YCbCr"):
        image = image.convert("RGB")
    file = io.BytesIO()
    image.save(file, "TIFF", compression="raw")
    return file.getvalue()
