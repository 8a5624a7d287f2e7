import numpy as np
import pytest
from samples import TINY
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator, estimator_checks_generator

from ventral import KSVD, ImageClassifier, ImageFeatures, SparseCoder

# Most checks use signals of length 3. These do not, and no one dictionary suits two lengths.
OTHER_LENGTHS = {
    "check_dtype_object": 10,
    "check_estimators_dtypes": 5,
    "check_fit_idempotent": 2,
    "check_transformers_unfitted_stateless": 5,
}

# This check runs only if SciPy was imported in its array API mode.
pytestmark = pytest.mark.filterwarnings("ignore:Skipping check check_array_api_input")


def coder_for(length):
    return SparseCoder(np.random.default_rng(0).standard_normal((6, length)))


def test_the_coder_passes_every_check_whose_signals_suit_its_dictionary():
    reasons = {name: f"its signals have length {n}, not 3" for name, n in OTHER_LENGTHS.items()}
    results = check_estimator(coder_for(3), expected_failed_checks=reasons)
    assert {each["check_name"] for each in results if each["status"] == "xfail"} == set(reasons)
    assert sum(result["status"] == "passed" for result in results) > 35


@pytest.mark.parametrize(("name", "length"), OTHER_LENGTHS.items())
def test_the_coder_passes_the_others_with_a_dictionary_that_suits_them(name, length):
    checks = estimator_checks_generator(coder_for(length))
    coder, check = next(pair for pair in checks if pair[1].func.__name__ == name)
    check(coder)


def test_ksvd_passes_every_check():
    results = check_estimator(KSVD(max_iter=2))
    assert sum(result["status"] == "passed" for result in results) > 40


def search(steps, grid, X, y):
    return GridSearchCV(make_pipeline(*steps), grid, cv=2, n_jobs=2, error_score="raise").fit(X, y)


def test_the_image_estimators_are_searched_in_parallel(images, paths, labels):
    grid = {"imageclassifier__settings": [{"patches.atoms": 8}, {}]}
    found = search([FunctionTransformer(), ImageClassifier(TINY)], grid, paths, labels)
    assert found.best_score_ == 1
    assert found.predict_proba(paths[:2]).shape == (2, 3)

    grid = {"imagefeatures__dimensions": [1, 6]}
    found = search([ImageFeatures(TINY), RidgeClassifier()], grid, images, labels)
    assert found.best_params_ == {"imagefeatures__dimensions": 6}
    assert found.best_score_ == 1


@pytest.mark.parametrize("coder", [SparseCoder(np.eye(8)), KSVD(dict_init=np.eye(8), max_iter=2)])
def test_the_sparse_estimators_are_searched_in_parallel(coder, random):
    # Each signal has a large part that says nothing, and a small one that gives its class.
    labels = np.arange(200) % 2
    signals = np.zeros((200, 8))
    signals[np.arange(200), random.integers(2, 8, 200)] = 10
    signals[np.arange(200), labels] = 1
    key = f"{type(coder).__name__.lower()}__sparsity"
    found = search([coder, RidgeClassifier(alpha=1e-3)], {key: [1, 2]}, signals, labels)
    assert (found.best_params_, found.best_score_) == ({key: 2}, 1)
