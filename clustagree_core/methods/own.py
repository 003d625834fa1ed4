"""A user's own clusterer: an object with `fit_predict`, or a function from a matrix to labels."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.hashing import fingerprint
from clustagree_core.errors import InputError
from clustagree_core.methods.base import Method

MAX_OWN_CLUSTERS = 1000
PREFIX = "own:"
_SEED_NAMES = ("rng", "random_state", "seed")


@runtime_checkable
class Estimator(Protocol):
    def fit_predict(self, values: Any, /) -> Any: ...


type Clusterer = Estimator | Callable[..., ArrayLike]


@dataclass(frozen=True, repr=False)
class OwnMethod:
    """Its `repr` is what a saved analysis keeps. Read back from that, it has no code to run."""

    name: str
    digest: str  # of its code and parameters
    clusterer: Clusterer | None = None

    @classmethod
    def of(cls, clusterer: Any) -> Self:
        import cloudpickle

        if isinstance(clusterer, type) or not (
            isinstance(clusterer, Estimator) or callable(clusterer)
        ):
            raise InputError(
                "A method must be a name such as 'pam', an object with fit_predict such as "
                f"HDBSCAN(), or a function from a matrix to labels, not {clusterer!r}."
            )
        if isinstance(clusterer, Estimator):
            clusterer = _clone(clusterer)  # so that later changes to theirs do not reach ours
        function = getattr(clusterer, "func", clusterer)
        name = getattr(function, "__name__", type(function).__name__).strip("<>")
        try:
            pickled = cloudpickle.dumps(clusterer)
        except Exception as error:
            raise InputError(f"{name} cannot be copied to the workers: {error}") from error
        # A function of a module is pickled by its name alone, whatever it has come to do.
        code = cloudpickle.dumps(getattr(function, "__code__", None))
        return cls(name, fingerprint(pickled, code)[:12], clusterer)

    @classmethod
    def from_text(cls, text: str) -> Self:
        name, _, digest = text.removeprefix(PREFIX).partition("#")
        return cls(name, digest)

    def __repr__(self) -> str:
        return f"{PREFIX}{self.name}#{self.digest}"

    def __str__(self) -> str:
        return self.name

    @property
    def method(self) -> Method:
        return Method(
            name=repr(self),
            title=self.name,
            summary="Your own method, given in Python.",
            cluster=self._cluster,
            cluster_data=partial(self._cluster, keep_seed=True),
            seconds=None,
            chooses_k=True,
            compact=False,
            own=True,
        )

    def _cluster(self, values: Floats, k: int, seed: int, *, keep_seed: bool = False) -> Ints:
        if self.clusterer is None:
            raise InputError(
                f"{self.name} is your own method, and its code is not saved. To cluster with it "
                "again, pass it to `assess` with the saved file."
            )
        matrix = np.array(values, np.float64)  # a copy, in case it is written to
        try:
            with _global_seed(seed):
                if isinstance(self.clusterer, Estimator):
                    labels = _seeded(self.clusterer, seed, keep_seed).fit_predict(matrix)
                else:
                    labels = self.clusterer(matrix, **_seed_for(self.clusterer, seed, keep_seed))
        except Exception as error:
            raise InputError(
                f"{self.name} failed when given a matrix of {len(matrix):,} rows "
                f"({type(error).__name__}: {error})."
            ) from error
        return self._encoded(labels, len(values))

    def _encoded(self, given: Any, n_items: int) -> Ints:
        import pandas as pd

        flat = pd.api.types.is_list_like(given) and all(map(pd.api.types.is_scalar, given))
        labels = pd.Series(list(given) if flat else [], dtype=object).infer_objects()
        numeric = labels.dtype.kind in "if"
        if len(labels) != n_items or (numeric and (labels % 1).any()):
            raise InputError(
                f"{self.name} must return one label for each of the {n_items:,} rows of its "
                "matrix, as whole numbers or text, and nothing else."
            )
        none = labels < 0 if numeric else labels.astype(str) == "-1"
        codes: Ints = pd.factorize(labels.mask(none), sort=numeric)[0]
        if codes.max() >= MAX_OWN_CLUSTERS:
            raise InputError(
                f"{self.name} made {codes.max() + 1:,} clusters, and the limit is "
                f"{MAX_OWN_CLUSTERS:,}. Give it settings that make fewer."
            )
        return codes


@contextmanager
def _global_seed(seed: int) -> Iterator[None]:
    """For code that takes no seed and draws from NumPy's global generator."""
    state = np.random.get_state()  # noqa: NPY002
    np.random.seed(seed)  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(state)  # noqa: NPY002


def _seed_for(function: Callable[..., Any], seed: int, keep_seed: bool) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters
    name = next((name for name in _SEED_NAMES if name in parameters), None)
    if name is None or (keep_seed and isinstance(parameters[name].default, Integral)):
        return {}
    return {name: _as_seed(name, seed)}


def _as_seed(name: str, seed: int) -> Any:
    return np.random.default_rng(seed) if name == "rng" else seed


def _clone(estimator: Any) -> Any:
    from sklearn.base import clone

    return clone(estimator, safe=False)


def _seeded(estimator: Any, seed: int, keep_seed: bool) -> Any:
    """A fresh copy. On the data itself the user's seed stays, to give the clusters they know."""
    fresh = _clone(estimator)
    nested = hasattr(fresh, "get_params") and hasattr(fresh, "set_params")
    for name, value in (fresh.get_params() if nested else dict(vars(fresh))).items():
        if name.rpartition("__")[2] in _SEED_NAMES and not (keep_seed and value is not None):
            new = _as_seed(name, seed)
            fresh.set_params(**{name: new}) if nested else setattr(fresh, name, new)
    return fresh
