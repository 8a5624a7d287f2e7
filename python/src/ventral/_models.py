"""Makes recipes, and opens models that Python holds as the bytes of .ventral files."""

import functools
import os
import weakref
from collections.abc import Mapping
from typing import Any

import numpy as np

from ventral._arrays import java_bytes
from ventral._engine import JobSettings
from ventral._jvm import FilePath, Java, api, java, java_path


def read_recipe(recipe: FilePath | None) -> Java:
    """Returns the Recipe of a preset's name, a TOML file or TOML text."""
    recipes = api("model.Recipe")
    if recipe is None:
        return recipes.preset(recipes.presets()[0])
    if not isinstance(recipe, str | os.PathLike):
        raise ValueError(f"recipe must be a preset's name, a path or TOML text, not {recipe!r}")
    if isinstance(recipe, str) and "=" in recipe and not recipe.endswith(".toml"):
        return recipes.parse(recipe)
    if isinstance(recipe, os.PathLike) or recipe.endswith(".toml"):
        return recipes.read(java_path(recipe))
    return recipes.preset(recipe)


def with_settings(recipe: Java, settings: Mapping[str, Any] | None) -> Java:
    if settings is None:
        return recipe
    if not isinstance(settings, Mapping):
        raise ValueError(f"settings must be a dict like {{'input.size': 200}}, not {settings!r}")
    return recipe.set([f"{key}={_setting(value)}" for key, value in settings.items()])


def _setting(value: Any) -> str:
    if isinstance(value, os.PathLike):
        return str(os.path.abspath(value))
    return ",".join(map(str, np.atleast_1d(value).tolist()))


def to_bytes(model: Java) -> bytes:
    file = java("java.io.ByteArrayOutputStream")()
    model.save(file)
    return bytes(memoryview(file.toByteArray()))


def from_bytes(data: bytes) -> Java:
    return api("model.Model").load(java("java.io.ByteArrayInputStream")(java_bytes(data)))


class OpenModel:
    """A Predictor, which is closed when the last reference to this object goes."""

    def __init__(self, data: bytes, settings: JobSettings) -> None:
        self.predictor = from_bytes(data).open(settings.job())
        finalizer: Any = weakref.finalize(self, _close, self.predictor, os.getpid())
        finalizer.atexit = False  # By then the JVM may have shut down.


def _close(predictor: Java, process: int) -> None:
    if os.getpid() == process:
        predictor.close()


# Opening a large model takes seconds, and each open one holds memory on its device.
opened = functools.lru_cache(maxsize=2)(OpenModel)
