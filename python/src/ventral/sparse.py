"""Orthogonal matching pursuit and dictionary learning on matrices. Signals and atoms are rows."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from ventral._arrays import signals, to_csr, to_java, to_numpy
from ventral._calls import call
from ventral._engine import EngineEstimator, Seed, choice, number, seed, whole
from ventral._jvm import FilePath, Java, api

Matrix: TypeAlias = ArrayLike | scipy.sparse.sparray | scipy.sparse.spmatrix


@dataclass(kw_only=True, eq=False, repr=False)
class _Coder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, EngineEstimator):
    sparsity: int | None = None
    max_error: float | None = None

    def transform(self, X: Matrix) -> scipy.sparse.csr_array:
        """Returns float32 codes, (n_samples, n_components), with `codes @ components_` near X."""
        atoms = self._atoms()
        matrix = self._signals(X, reset=False)

        def encode() -> scipy.sparse.csr_array:
            rule = self._stopping_rule(*atoms.shape)
            job = self._job_settings().job()
            with api("sparse.SparseCoder").open(to_java(atoms), rule, job) as coder:
                chunks = coder.encodeInOnePass(signals(matrix))
                return to_csr(chunks.iterator(), (matrix.shape[0], len(atoms)))

        return call(encode, self.verbose)

    def inverse_transform(self, X: Matrix) -> NDArray[Any]:
        """Returns the signals that codes stand for."""
        atoms = self._atoms()
        codes = check_array(X, accept_sparse=True)
        if codes.shape[1] != len(atoms):
            raise ValueError(f"the codes have {codes.shape[1]} columns, for {len(atoms)} atoms")
        return np.asarray(codes @ atoms)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _atoms(self) -> NDArray[Any]:
        raise NotImplementedError

    @property
    def _n_features_out(self) -> int:
        return len(self._atoms())

    def _signals(self, X: Matrix, reset: bool) -> Any:
        # Java finds values that are not finite as it reads them, and names the row.
        return validate_data(self, X, reset=reset, accept_sparse="csr", ensure_all_finite=False)

    def _stopping_rule(self, atoms: int, length: int) -> Java:
        rules = api("sparse.StoppingRule")
        if self.sparsity is not None:
            rule = rules.ofSparsity(whole("sparsity", self.sparsity))
            if self.max_error is None:
                return rule
            return rule.withMaxError(number("max_error", self.max_error))
        if self.max_error is not None:
            return rules.ofMaxError(number("max_error", self.max_error))
        return rules.ofSparsity(max(1, min(length // 10, atoms)))


@dataclass(eq=False, repr=False)
class SparseCoder(_Coder):
    """Codes signals with a few atoms of a given dictionary, by orthogonal matching pursuit.

    It needs no fitting. A code ends at the first of its two limits that it meets; with neither,
    the sparsity is a tenth of the signals' length.

    Parameters
    ----------
    dictionary : array of shape (n_components, n_features)
        The atoms, of any norm. The coefficients suit them as given.
    sparsity : int, optional
        The most atoms in a code.
    max_error : float, optional
        A code ends once its residual's norm is at most this. scikit-learn's `tol` is its square.
    engine : {"auto", "cuda", "cpu", "reference"}
        The default takes a GPU if there is one.
    device : int, list of int or "all"
        The GPUs to use. Images are dealt over them, and other work runs on the first.
    precision : {"exact", "fast"}
        "exact" is float32, and "fast" allows a GPU's tensor cores.
    threads : int, optional
        By default OMP_NUM_THREADS, which joblib sets in its workers, or else every processor.
    verbose : bool, optional
        Whether to show progress. By default long work does, in a terminal or a notebook.
    """

    dictionary: ArrayLike

    def fit(self, X: Matrix, y: object = None) -> "SparseCoder":
        """Notes the number and names of the columns of X, and learns nothing."""
        validate_data(self, X, accept_sparse="csr")
        return self

    @property
    def components_(self) -> NDArray[Any]:
        """The dictionary, as an array."""
        return self._atoms()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

    def _atoms(self) -> NDArray[Any]:
        return _matrix("dictionary", self.dictionary)


@dataclass(eq=False, repr=False)
class KSVD(_Coder):
    """Learns a dictionary by KSVD or MI-KSVD (Bo, Ren and Fox 2013), and codes signals with it.

    Signals are used as given, without centring.

    Parameters
    ----------
    n_components : int, optional
        The number of atoms. By default that of `dict_init`, or else the signals' length.
    incoherence : float
        The weight of the atoms' mutual coherence: 0 for KSVD, and about 0.1 for MI-KSVD.
    max_iter : int
        The number of iterations. The result is the best dictionary that any of them reached.
    max_samples : int, optional
        Learns from at most this many signals, drawn at random.
    update : {"parallel", "sequential"}
        All atoms at once, or one after another as published, which is slower.
    dict_init : array of shape (n_components, n_features), optional
        The atoms to start from. By default they are drawn from the signals.
    cache : path, optional
        A folder that keeps each iteration, so that a stopped fit resumes.
    random_state : int, RandomState, Generator or None
        The seed of every random choice.
    sparsity, max_error, engine, device, precision, threads, verbose
        As in `SparseCoder`.

    Attributes
    ----------
    components_ : float32 array of shape (n_components, n_features)
        The atoms, of unit norm.
    error_ : array of shape (n_iter_,)
        After each iteration, the squared error as a share of the signals' energy.
    coherence_ : array of shape (n_iter_,)
        After each iteration, the mean absolute cosine between different atoms.
    n_iter_ : int
        The number of iterations run.
    """

    n_components: int | None = None
    _: KW_ONLY
    incoherence: float = 0.0
    max_iter: int = 50
    max_samples: int | None = None
    update: str = "parallel"
    dict_init: ArrayLike | None = None
    cache: FilePath | None = None
    random_state: Seed = 0

    def fit(self, X: Matrix, y: object = None) -> "KSVD":
        """Learns the atoms from the rows of X."""
        matrix = self._signals(X, reset=True)

        def learn() -> None:
            job = self._job_settings(self.cache).job().withSeed(seed(self.random_state))
            dictionary = self._learner(matrix.shape[1]).learn(signals(matrix), job)
            self.components_ = to_numpy(dictionary.atoms())
            self.error_ = np.array([float(step.error()) for step in dictionary.history()])
            self.coherence_ = np.array([float(step.coherence()) for step in dictionary.history()])
            self.n_iter_ = len(self.error_)

        call(learn, self.verbose)
        return self

    def _atoms(self) -> NDArray[Any]:
        check_is_fitted(self, "components_")
        return self.components_

    def _learner(self, length: int) -> Java:
        initial = None if self.dict_init is None else _matrix("dict_init", self.dict_init)
        if self.n_components is not None:
            atoms = whole("n_components", self.n_components)
        else:
            atoms = length if initial is None else len(initial)
        learner = (
            api("sparse.Ksvd")
            .of(atoms, self._stopping_rule(atoms, length))
            .withIncoherence(number("incoherence", self.incoherence))
            .withIterations(whole("max_iter", self.max_iter))
            .withUpdate(choice("update", self.update, api("sparse.Ksvd$Update")))
        )
        if self.max_samples is not None:
            learner = learner.withSamples(whole("max_samples", self.max_samples))
        return learner if initial is None else learner.withInitial(to_java(initial))


def _matrix(name: str, atoms: Any) -> NDArray[Any]:
    dense = atoms.toarray() if scipy.sparse.issparse(atoms) else atoms
    if np.ndim(dense) != 2:
        raise ValueError(f"{name} must have one atom a row, not shape {np.shape(dense)}")
    return np.asarray(check_array(dense, input_name=name, ensure_all_finite=False))
