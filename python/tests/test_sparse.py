import pickle

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import orthogonal_mp

from ventral import KSVD, SparseCoder


@pytest.fixture
def atoms(random):
    rows = random.standard_normal((40, 16))
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@pytest.fixture
def signals(random):
    return random.integers(-9, 10, (200, 16))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [({"sparsity": 4}, {"n_nonzero_coefs": 4}), ({"max_error": 8}, {"tol": 64}), ({}, {})],
)
def test_codes_equal_those_of_scikit_learn(atoms, signals, ours, theirs):
    codes = SparseCoder(atoms, **ours).transform(signals)
    assert isinstance(codes, scipy.sparse.csr_array)
    assert (codes.dtype, codes.indices.dtype) == (np.float32, np.int32)
    expected = orthogonal_mp(atoms.T, signals.T, **(theirs or {"n_nonzero_coefs": 1})).T
    assert_allclose(codes.toarray(), expected, atol=1e-3)


def test_a_code_ends_at_the_first_limit_that_it_meets(atoms):
    signals = [atoms[0], 9 * atoms[1], 100 * atoms.sum(axis=0)]
    coder = SparseCoder(atoms, sparsity=3, max_error=2)
    codes = coder.transform(signals)
    assert np.diff(codes.indptr).tolist() == [0, 1, 3]
    assert_allclose(coder.inverse_transform(codes)[1], signals[1], atol=1e-5)


def test_any_order_and_type_gives_the_same_codes(atoms, signals, tmp_path):
    np.save(tmp_path / "signals.npy", signals.astype(np.float32))
    expected = SparseCoder(atoms, sparsity=3).transform(signals).toarray()
    coder = SparseCoder(np.asfortranarray(atoms), sparsity=np.int8(3))
    for same in (
        *(signals.astype(dtype) for dtype in ("i1", "f2", "f4", ">f4", ">f8", "g", object)),
        np.asfortranarray(signals, np.float32),
        signals[::-1, ::-1].astype(np.float32)[::-1, ::-1],
        np.load(tmp_path / "signals.npy", mmap_mode="r"),
        scipy.sparse.csc_matrix(signals),
        signals.tolist(),
    ):
        assert_array_equal(coder.transform(same).toarray(), expected)


def test_chunks_are_joined_in_order_however_their_density_grows():
    signals = np.zeros((300_000, 64), np.float32)
    rows = np.r_[5, 150_000:300_000]
    signals[rows, rows % 64] = rows
    coder = SparseCoder(np.eye(64), sparsity=1)
    assert (coder.transform(signals) != scipy.sparse.csr_array(signals)).nnz == 0
    signals[299_998, 7] = np.nan
    with pytest.raises(ValueError, match="NaN at row 299998, column 7"):
        coder.transform(signals)


@pytest.mark.parametrize("update", ["parallel", "sequential"])
def test_ksvd_finds_planted_atoms(atoms, random, update):
    planted = atoms[:20]
    signals = random.standard_normal((1500, 2, 1)) * planted[random.integers(0, 20, (1500, 2))]
    signals = signals.sum(axis=1)
    learned = KSVD(20, sparsity=2, max_iter=25, update=update).fit(signals)
    assert np.mean(np.abs(planted @ learned.components_.T).max(axis=1) > 0.99) >= 0.8

    codes = pickle.loads(pickle.dumps(learned)).transform(signals)
    error = np.sum((signals - learned.inverse_transform(codes)) ** 2) / np.sum(signals**2)
    assert learned.error_[-1] == pytest.approx(error, abs=1e-4)
    assert learned.get_feature_names_out()[-1] == "ksvd19"


def test_ksvd_takes_its_parameters(atoms, signals, tmp_path):
    def learn(**parameters):
        return KSVD(20, sparsity=2, max_iter=3, **parameters).fit(signals)

    plain = learn(cache=tmp_path)
    assert plain.n_iter_ == 3
    assert any(tmp_path.iterdir())
    assert_array_equal(learn().components_, plain.components_)
    assert learn(incoherence=1).coherence_[-1] < plain.coherence_[-1]
    for changed in learn(random_state=1), learn(max_samples=50):
        assert not np.array_equal(changed.components_, plain.components_)

    started = KSVD(dict_init=atoms, sparsity=1, max_iter=1).fit(np.vstack([atoms, -2 * atoms] * 5))
    assert_allclose(np.abs(np.sum(started.components_ * atoms, axis=1)), 1, atol=1e-5)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (SparseCoder(np.eye(16), sparsity=17), "sparsity 17 does not fit 16 atoms"),
        (SparseCoder(np.eye(16), sparsity=2.5), "sparsity must be a whole number"),
        (SparseCoder(np.eye(16), sparsity=2**40), "sparsity must be a whole number"),
        (SparseCoder(np.eye(16), max_error=-1), "-1"),
        (SparseCoder(np.eye(16), max_error="1"), "max_error must be a number"),
        (SparseCoder(np.eye(16, 30)), "the dictionary looks transposed"),
        (SparseCoder(np.ones(16)), "one atom a row"),
        (SparseCoder(np.full((4, 16), np.nan)), "atoms hold NaN"),
        (KSVD(300), "200 signals of length 16 are too few for 300 atoms"),
        (KSVD(update="fast"), "update must be one of parallel, sequential"),
    ],
)
def test_mistakes_are_named(signals, estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit_transform(signals)


@pytest.mark.parametrize("scale", [1e60, 1e-60])
def test_signals_that_float32_cannot_hold_are_refused(atoms, signals, scale):
    with pytest.raises(ValueError, match="float32"):
        SparseCoder(atoms).transform(signals * scale)


def test_tiny_values_beside_ordinary_ones_are_fine():
    codes = SparseCoder(np.eye(2), sparsity=2).transform([[1, 1e-60], [0, 0]])
    assert codes.toarray().tolist() == [[1, 0], [0, 0]]
