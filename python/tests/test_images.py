import pickle
import pickletools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import TINY, stripes
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import ventral
from ventral import ImageClassifier, ImageFeatures
from ventral._calls import call


def test_new_images_are_classified(classifier):
    unseen, labels = stripes(9, seed=1)
    assert_array_equal(classifier.predict(unseen), labels)
    probabilities = classifier.predict_proba(unseen)
    assert_allclose(probabilities.sum(axis=1), 1)
    for columns in probabilities, classifier.decision_function(unseen):
        assert_array_equal(classifier.classes_[columns.argmax(axis=1)], labels)


@pytest.mark.parametrize("classes", [[2, 10, -1], [3.0, 20.0, 100.0], ["é", "z😀", "=A"]])
def test_labels_keep_their_type_and_columns_their_order(images, classes):
    labels = np.resize(classes, len(images))
    fitted = ImageClassifier(TINY).fit(images, labels)
    assert fitted.classes_.tolist() == sorted(classes)
    assert fitted.predict(images[:3]).tolist() == classes
    assert fitted.classes_[fitted.predict_proba(images[:3]).argmax(axis=1)].tolist() == classes


def test_two_classes_have_one_score(images, labels):
    down = labels == "down"
    scores = ImageClassifier(TINY).fit(images, down).decision_function(images)
    assert_array_equal(scores > 0, down)


def test_a_pickle_holds_a_ventral_file_and_no_private_class(classifier, images, tmp_path):
    stored = pickle.dumps(classifier)
    assert_array_equal(pickle.loads(stored).predict_proba(images), classifier.predict_proba(images))

    contents = [value for _, value, _ in pickletools.genops(stored)]
    modules = {text for text in contents if isinstance(text, str) and text.startswith("ventral")}
    assert modules == {"ventral.images"}
    classifier.save(tmp_path / "model.ventral")
    assert (tmp_path / "model.ventral").read_bytes() in contents


def test_a_file_gives_the_same_results_and_a_clone_the_same_model(images, labels, tmp_path):
    fitted = ImageClassifier(TINY, settings={"patches.atoms": 9}, random_state=5)
    fitted.fit(images, labels).save(tmp_path / "modèle.ventral")
    scores = fitted.decision_function(images)

    loaded = ImageClassifier.load(tmp_path / "modèle.ventral", threads=1)
    assert loaded.threads == 1
    assert_array_equal(loaded.decision_function(images), scores)
    assert_array_equal(clone(loaded).fit(images, labels).decision_function(images), scores)
    assert ImageFeatures.load(tmp_path / "modèle.ventral").transform(images).shape == (24, 21 * 18)


def test_relative_paths_follow_the_working_folder(features, paths, monkeypatch):
    expected = features.transform(paths[:1])
    monkeypatch.chdir(paths[0].parent)
    assert_array_equal(features.transform([paths[0].name]), expected)


def test_parameters_reach_the_recipe(images, labels, tmp_path):
    file = tmp_path / "tiny.toml"
    file.write_text(TINY)
    settings = {"pooled.grids": [1, 2], "patches.atoms": np.int64(8), "input.size": None}
    fitted = ImageFeatures(str(file), settings=settings, cache=tmp_path / "cache").fit(images)
    assert fitted.transform(images[:2]).shape == (2, 5 * 16)
    assert fitted.arrays("patches")["atoms"].shape == (8, 25)
    assert any((tmp_path / "cache").iterdir())
    assert ImageFeatures(file, dimensions=4).fit_transform(images).shape == (24, 4)

    other = ImageClassifier(TINY, classifier="rbf").fit(images, labels)
    other.save(tmp_path / "other.ventral")
    assert 'type = "rbf"' in ImageClassifier.load(tmp_path / "other.ventral").recipe


def test_the_seed_decides_what_is_learned(features, images):
    atoms = features.arrays("patches")["atoms"]
    assert_array_equal(clone(features).fit(images).arrays("patches")["atoms"], atoms)
    other = ImageFeatures(TINY, random_state=np.random.default_rng(1)).fit(images)
    assert not np.array_equal(other.arrays("patches")["atoms"], atoms)


def test_the_default_recipe_is_the_first_preset():
    first = ImageFeatures(ventral.presets()[0])
    assert call(lambda: ImageFeatures()._recipe().equals(first._recipe()))


def test_a_folder_is_listed_with_its_labels(paths):
    files, labels = ventral.list_images(paths[0].parents[1])
    assert dict(zip(files, labels, strict=True)) == {str(path): path.parent.name for path in paths}


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"recipe": "hmp-fst"}, "hmp-fast"),
        ({"recipe": 3}, "recipe must be"),
        ({"settings": {"patches.atom": 3}}, "atom"),
        ({"settings": {"patches.atoms": 2.5}}, "patches.atoms must be a whole number"),
        ({"settings": ["input.size=20"]}, "settings must be a dict"),
        ({"dimensions": "many"}, "dimensions must be a whole number"),
        ({"classifier": "cells"}, "not a classifier"),
        ({"engine": "gpu"}, "there is no engine 'gpu'; choose auto"),
        ({"precision": "half"}, "precision must be one of exact, fast"),
        ({"device": [0, 70]}, "no device 70"),
        ({"threads": 0}, "threads"),
    ],
)
def test_bad_parameters_are_named(images, labels, parameters, message):
    with pytest.raises(ValueError, match=message):
        ImageClassifier(**({"recipe": TINY} | parameters)).fit(images, labels)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["a", "b"], "4 images but 2 labels"),
        (["a", "b", None, "a"], "image 2 has no label"),
        (["a", np.nan, "b", "a"], "image 1 has no label"),
        ([1, 2, 1, np.nan], "image 3 has no label"),
        ([0.1, 0.2, 0.3, 0.4], "continuous"),
        (["a"] * 4, "at least two classes"),
    ],
)
def test_bad_labels_are_named(images, labels, message):
    with pytest.raises(ValueError, match=message):
        ImageClassifier(TINY).fit(images[:4], labels)


def test_bad_model_files_are_named(features, tmp_path):
    file = tmp_path / "features.ventral"
    with pytest.raises(NotFittedError):
        ImageFeatures().save(file)
    with pytest.raises(FileNotFoundError, match="features.ventral"):
        ImageFeatures.load(file)
    features.save(file)
    with pytest.raises(ValueError, match="no classifier"):
        ImageClassifier.load(file)
    file.write_bytes(features.model_[:-40])
    with pytest.raises(ValueError, match="features.ventral"):
        ImageFeatures.load(file)
