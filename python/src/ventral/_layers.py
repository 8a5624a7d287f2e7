"""The outputs of any layers of a recipe or model."""

import os
from collections.abc import Sequence
from typing import Any

from sklearn.utils.validation import check_is_fitted

from ventral import _sources
from ventral._arrays import Rows, to_dict
from ventral._calls import call
from ventral._jvm import FilePath, Java, api, java
from ventral._sources import Pictures
from ventral.images import ImageClassifier, ImageFeatures

_LEARNING = {"recipe", "settings", "dimensions", "prototypes", "random_state"}


def layers(
    images: Pictures,
    names: Sequence[str],
    model: ImageFeatures | ImageClassifier | FilePath | None = None,
    *,
    flatten: bool = False,
    **parameters: Any,
) -> dict[str, Any]:
    """Computes several layers in one pass, and keeps the order of both layers and images.

    Parameters
    ----------
    images : sequence of paths, arrays or Pillow images, or one array that stacks them
    names : list of str
        The layers, such as ["c1", "c2"].
    model : fitted estimator or path of a .ventral file, optional
        Without one the layers come from `recipe`, by default "hmax", and must learn nothing or be
        given `prototypes`.
    flatten : bool
        Whether to give each layer as one matrix, with a row for each image.
    **parameters
        Those of `ImageFeatures`.

    Returns
    -------
    dict
        For each name a list with an entry for each image: an array, or a dict of arrays if the
        layer has several parts, such as the bands of C1.
    """
    pictures = _sources.listed(images)
    wanted = list(dict.fromkeys([names] if isinstance(names, str) else map(str, names)))
    if not wanted:
        raise ValueError("name at least one layer, as in ['c1', 'c2']")

    def compute(predictor: Java, sources: Java, count: int) -> dict[str, Any]:
        rows = {name: Rows(f"layer {name}", count) for name in wanted}
        shaped: dict[str, list[Any]] = {name: [] for name in wanted}
        with predictor.maps(sources, java("java.util.ArrayList")(wanted)) as results:
            for result in results.iterator():
                for name, maps in zip(wanted, result, strict=True):
                    if flatten:
                        rows[name].append(list(maps.parts().values()))
                    else:
                        parts = to_dict(maps.parts())
                        shaped[name].append(parts.get(name, parts))
        return {name: rows[name].matrix for name in wanted} if flatten else shaped

    if model is None:
        return _untrained(pictures, wanted, parameters)._apply(pictures, compute)
    return _trained(model, parameters)._apply(pictures, compute)


def _untrained(
    images: Sequence[Any], names: list[str], parameters: dict[str, Any]
) -> ImageFeatures:
    parameters.setdefault("recipe", "hmax")
    features = ImageFeatures(**parameters)

    def make() -> None:
        trainer = api("model.Trainer")(features._job())
        wanted = java("java.util.ArrayList")(names)
        features._adopt(
            trainer.withoutTraining(features._recipe(), wanted, _sources.dataset(images))
        )

    call(make, features.verbose)
    return features


def _trained(
    model: ImageFeatures | ImageClassifier | FilePath, parameters: dict[str, Any]
) -> ImageFeatures:
    if fixed := sorted(_LEARNING & parameters.keys()):
        raise ValueError(f"a model has learned already, so leave out {', '.join(fixed)}")
    if isinstance(model, str | os.PathLike):
        return ImageFeatures.load(model, **parameters)
    check_is_fitted(model)
    own = {name: getattr(model, name) for name in ImageFeatures().get_params()}
    features = ImageFeatures(**(own | parameters))
    features.model_ = model.model_
    return features
