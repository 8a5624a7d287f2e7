"""Features and labels from images.

Images are a sequence of paths, Pillow images and arrays (height, width) or (height, width,
channels), in any mixture of kinds and sizes, or one array that stacks them. Results keep their
order, and an image that cannot be read is a ValueError.
"""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from ventral import _models, _sources
from ventral._arrays import Floats, Rows, to_dict
from ventral._calls import call
from ventral._engine import EngineEstimator, Seed, seed, whole
from ventral._jvm import FilePath, Java, api, java_path
from ventral._sources import Pictures

T = TypeVar("T")
Loaded = TypeVar("Loaded", bound="_ImageEstimator")


def presets() -> list[str]:
    """Returns the names of the presets, the default first."""
    return call(lambda: [str(name) for name in api("model.Recipe").presets()])


def list_images(*inputs: FilePath) -> tuple[list[str], list[str | None]]:
    """Returns the paths and labels of the images in folders and CSV lists.

    A folder's subfolders are its classes, and an image outside them has the label None. A file
    that is plainly damaged is left out with a warning.
    """

    def read() -> tuple[list[str], list[str | None], list[str]]:
        images = api("dataset.Dataset").read([java_path(each) for each in inputs])
        entries = list(images.entries())
        return (
            [str(entry.image().name()) for entry in entries],
            [None if entry.label() is None else str(entry.label()) for entry in entries],
            [f"skipped {each.path()}: {each.reason()}" for each in images.skipped()],
        )

    paths, labels, skipped = call(read)
    for message in skipped:
        warnings.warn(message, stacklevel=2)
    return paths, labels


@dataclass(eq=False, repr=False)
class _ImageEstimator(EngineEstimator):
    recipe: FilePath | None = None
    _: KW_ONLY
    settings: Mapping[str, Any] | None = None
    dimensions: int | None = None
    prototypes: FilePath | None = None
    cache: FilePath | None = None
    random_state: Seed = 0

    @classmethod
    def load(cls: type[Loaded], path: FilePath, **parameters: Any) -> Loaded:
        """Reads a .ventral file. The parameters are the constructor's, such as `engine`."""
        estimator = cls(**parameters)

        def read() -> None:
            model = api("model.Model").load(java_path(path))
            # A clone then learns in the same way.
            learned_with = {
                "recipe": str(model.recipe().toToml()),
                "random_state": int(model.seed()),
            }
            estimator.set_params(**(learned_with | parameters))
            estimator._adopt(model)

        call(read)
        return estimator

    def save(self, path: FilePath) -> None:
        """Writes a .ventral file, which the command line and Java read too."""
        check_is_fitted(self)
        call(lambda: _models.from_bytes(self.model_).save(java_path(path)))

    def arrays(self, layer: str) -> dict[str, Floats]:
        """Returns what a layer has learned, such as its "atoms"."""
        check_is_fitted(self)
        return call(lambda: to_dict(_models.from_bytes(self.model_).arrays(layer)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        tags.input_tags.string = True
        return tags

    def _adopt(self, model: Java) -> None:
        self.model_ = _models.to_bytes(model)

    def _recipe(self) -> Java:
        recipe = self._base_recipe()
        if self.prototypes is not None:
            recipe = recipe.withPrototypes(java_path(self.prototypes))
        if self.dimensions is not None:
            recipe = recipe.withDimensions(whole("dimensions", self.dimensions))
        return _models.with_settings(recipe, self.settings)

    def _base_recipe(self) -> Java:
        return _models.read_recipe(self.recipe)

    def _job(self) -> Java:
        return self._job_settings(self.cache).job().withSeed(seed(self.random_state))

    def _apply(self, X: Pictures, use: Callable[[Java, Java, int], T]) -> T:
        """Returns what `use` makes of the Predictor, a Stream of the images, and their number."""
        check_is_fitted(self)
        images = _sources.listed(X)

        def work() -> T:
            model = _models.opened(self.model_, self._job_settings(self.cache))
            return use(model.predictor, _sources.stream(images), len(images))

        return call(work, self.verbose)


@dataclass(eq=False, repr=False)
class ImageFeatures(TransformerMixin, _ImageEstimator):
    """Learns features from images without labels, and gives one vector an image.

    Parameters
    ----------
    recipe : str or path, optional
        A preset's name, a .toml file or TOML text. By default the first of `presets()`.
    settings : dict, optional
        Changes to the recipe, such as `{"input.size": 200}`.
    dimensions : int, optional
        Shortens the features to this many principal components.
    prototypes : path, optional
        A folder of images, or a MATLAB patch set, for the layers that have prototypes.
    cache : path, optional
        A folder that keeps features and learners' progress, for later fits to reuse.
    random_state : int, RandomState, Generator or None
        The seed of every random choice.
    engine, device, precision, threads, verbose
        As in `SparseCoder`.

    Attributes
    ----------
    model_ : bytes
        The content of a .ventral file. A pickle holds the model in this form.
    """

    def fit(self, X: Pictures, y: object = None) -> "ImageFeatures":
        """Learns the features from a sample of the images."""
        images = _sources.listed(X)

        def learn() -> None:
            trainer = api("model.Trainer")(self._job())
            self._adopt(trainer.learn(self._recipe(), _sources.dataset(images)))

        call(learn, self.verbose)
        return self

    def transform(self, X: Pictures) -> Floats:
        """Returns float32 features, (n_images, n_features)."""

        def extract(predictor: Java, images: Java, count: int) -> Floats:
            rows = Rows("the last layer", count)
            with predictor.features(images) as results:
                for result in results.iterator():
                    rows.append([result.values()])
            return rows.matrix

        return self._apply(X, extract)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags


@dataclass(eq=False, repr=False)
class ImageClassifier(ClassifierMixin, _ImageEstimator):
    """Learns features and a classifier from labelled images.

    Parameters
    ----------
    classifier : str, optional
        The type of classifier, such as "linear", in place of the recipe's.
    recipe, settings, dimensions, prototypes, cache, random_state
        As in `ImageFeatures`.
    engine, device, precision, threads, verbose
        As in `SparseCoder`.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
        The labels, sorted. A .ventral file holds them as text, so `load` gives strings.
    model_ : bytes
        The content of a .ventral file. A pickle holds the model in this form.
    """

    _: KW_ONLY
    classifier: str | None = None

    def fit(self, X: Pictures, y: ArrayLike) -> "ImageClassifier":
        """Learns from images and their labels, which may be of any one type."""
        images = _sources.listed(X)
        classes, indices = np.unique(_labels(y, len(images)), return_inverse=True)
        labels = [str(classes[index]) for index in indices]

        def train() -> None:
            trainer = api("model.Trainer")(self._job())
            self._adopt(trainer.train(self._recipe(), _sources.dataset(images, labels)))
            self.classes_ = classes

        call(train, self.verbose)
        return self

    def predict(self, X: Pictures) -> NDArray[Any]:
        """Returns each image's best class."""
        best = self._by_class(X, _scores).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Pictures) -> NDArray[np.float64]:
        """Returns probabilities, (n_images, n_classes), whose rows sum to 1."""
        return self._by_class(X, _probabilities)

    def decision_function(self, X: Pictures) -> NDArray[np.float64]:
        """Returns scores, (n_images, n_classes); for two classes, the second's less the first's."""
        scores = self._by_class(X, _scores)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def _adopt(self, model: Java) -> None:
        if model.labels().isEmpty():
            raise ValueError("the model has features but no classifier; use ImageFeatures.load")
        super()._adopt(model)
        self.classes_ = np.unique([str(label) for label in model.labels()])

    def _base_recipe(self) -> Java:
        recipe = super()._base_recipe()
        return recipe if self.classifier is None else recipe.withClassifier(str(self.classifier))

    def _by_class(
        self, X: Pictures, values: Callable[[Java], dict[str, float]]
    ) -> NDArray[np.float64]:
        def predict(predictor: Java, images: Java, count: int) -> NDArray[np.float64]:
            labels = [str(label) for label in self.classes_]
            with predictor.predict(images) as results:
                rows = map(values, results.iterator())
                return np.array([[row[label] for label in labels] for row in rows])

        return self._apply(X, predict)


def _scores(prediction: Java) -> dict[str, float]:
    return {str(score.label()): float(score.value()) for score in prediction.ranking()}


def _probabilities(prediction: Java) -> dict[str, float]:
    if prediction.confidence().isEmpty():
        raise ValueError("the model was saved without probabilities; fit it again to get them")
    return {str(label): float(value) for label, value in prediction.probabilities().items()}


def _labels(y: Any, count: int) -> NDArray[Any]:
    labels: NDArray[Any] = column_or_1d(y, warn=True)
    if len(labels) != count:
        raise ValueError(f"there are {count} images but {len(labels)} labels")
    for index, label in enumerate(np.asarray(y, object).ravel()):
        if label is None or label != label:
            raise ValueError(f"image {index} has no label; label it, or leave it out")
    check_classification_targets(labels)
    return labels
