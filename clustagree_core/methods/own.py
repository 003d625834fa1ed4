"""A user's own clusterer: an object with `fit_predict`, or a function from a matrix to labels."""

import inspect
import marshal
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, Self, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.hashing import fingerprint
from clustagree_core.agreement.matching import UNLABELLED
from clustagree_core.errors import InputError
from clustagree_core.methods.base import Method

MAX_OWN_CLUSTERS = 1000
PREFIX = "own:"
_SEED_NAMES = ("random_state", "seed", "rng")


@runtime_checkable
class Estimator(Protocol):
    def fit_predict(self, values: Any, /) -> Any: ...


Clusterer: TypeAlias = Estimator | Callable[..., ArrayLike]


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
        code = marshal.dumps(getattr(function, "__code__", None), 2)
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
        if isinstance(self.clusterer, Estimator):
            labels = _seeded(self.clusterer, seed, keep_seed).fit_predict(matrix)
        else:
            takes = inspect.signature(self.clusterer).parameters
            fixed = getattr(self.clusterer, "keywords", {}) if keep_seed else {}
            seeds = {name: seed for name in _SEED_NAMES if name in takes and name not in fixed}
            labels = self.clusterer(matrix, **seeds)
        return self._encoded(np.asarray(labels), len(values))

    def _encoded(self, labels: Any, n_items: int) -> Ints:
        if labels.shape != (n_items,):
            raise InputError(
                f"{self.name} must return one label for each of the {n_items:,} rows of its "
                f"matrix, not an array of shape {labels.shape}."
            )
        known = labels >= 0 if labels.dtype.kind in "if" else labels.astype(str) != "-1"
        codes = np.full(n_items, UNLABELLED)
        codes[known] = np.unique(labels[known], return_inverse=True)[1]
        if codes.max() >= MAX_OWN_CLUSTERS:
            raise InputError(
                f"{self.name} made {codes.max() + 1:,} clusters, and the limit is "
                f"{MAX_OWN_CLUSTERS:,}. Give it settings that make fewer."
            )
        return codes


def _clone(estimator: Any) -> Any:
    from sklearn.base import clone

    return clone(estimator, safe=False)


def _seeded(estimator: Any, seed: int, keep_seed: bool) -> Any:
    """A fresh copy. On the data itself the user's seed stays, to give the clusters they know."""
    fresh = _clone(estimator)
    nested = hasattr(fresh, "get_params") and hasattr(fresh, "set_params")
    for name, value in (fresh.get_params() if nested else dict(vars(fresh))).items():
        if name.rpartition("__")[2] in _SEED_NAMES and not (keep_seed and value is not None):
            fresh.set_params(**{name: seed}) if nested else setattr(fresh, name, seed)
    return fresh
