"""What one run is. A run's result depends only on its plan and its number."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.errors import InputError
from clustagree_core.methods.base import MethodChoice
from clustagree_core.prepare.scatter import Scatter
from clustagree_core.read.design.design import Design

BLOCK_VALUES = 2**18  # perturbed values made at once: they stay in the processor's cache
LARGE_BLOCK = 2**22  # beyond the cache, a few copies still share the cost of fresh memory
DONOR_BLOCK = 2500  # similar genes among which a hidden value's donors are sought
_CLUSTERING_STREAM, _PERTURBING_STREAM = 1, 2


@dataclass(frozen=True, kw_only=True)
class Perturbation:
    """A perturbation model: how it copies the data, and the words that describe it."""

    name: str
    title: str
    summary: str  # completes "Each run ..."
    runs: str  # what its runs are, in the plural
    cause: str  # what moves items in them
    shown: str  # describes an item that is stable under this model
    make_copies: Callable[[RunPlan, range], Floats]  # -> runs x items x features
    # For models that subsample: extends a subsample's labels to all items.
    place: Callable[[RunPlan, range, Ints], Ints] | None = None
    # Seconds per copy, per value, and per value for each pair.
    cost: tuple[float, float, float] = (0, 0, 0)

    def seconds(self, items: str, n: int, d: int) -> float:
        """The estimated time to make one copy."""
        each, by_value, by_pair = self.cost
        donors = min(n if items == "genes" else d, DONOR_BLOCK)
        return each + n * d * (by_value + by_pair * donors)


@dataclass(frozen=True, kw_only=True, eq=False)
class RunPlan:
    items: str
    values: Floats  # items x features
    data_shape: tuple[int, ...]  # before `values` was narrowed
    features: Design
    standardized: bool
    reference: Ints
    choice: MethodChoice
    k: int
    starts: int
    seed: int
    model: Perturbation
    sigma: float | Floats  # one for all values, or one each
    factor: float  # multiplies the errors, however they are made
    scatter: Scatter | None
    hidden: float
    seconds_per_run: float  # roughly, on one core

    def copies(self, runs: range) -> Floats:
        return self.model.make_copies(self, runs)

    def generator(self, run: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, _PERTURBING_STREAM, run])

    def random_words(self, runs: range, count: int, stream: int = _PERTURBING_STREAM) -> Ints:
        """`count` random 64-bit words for each run, which owns that stretch of one long stream."""
        bits = np.random.PCG64([self.seed, stream]).advance(runs.start * count)
        return bits.random_raw((len(runs), count))

    def run(self, runs: range) -> Ints:
        """The labels of these runs: runs x items."""
        labels = np.empty((len(runs), len(self.values)), self.choice.label_type)
        block = max(1, BLOCK_VALUES // self.values.size, min(4, LARGE_BLOCK // self.values.size))
        for start in range(0, len(runs), block):
            labels[start : start + block] = self._run_block(runs[start : start + block])
        return labels

    def _run_block(self, runs: range) -> Ints:
        try:
            labels = self._cluster(self.copies(runs), runs)
        except InputError as error:
            where = f"That was one of the {self.model.runs}, not the data itself."
            raise InputError(f"{error} {where}") from error
        return self.model.place(self, runs, labels) if self.model.place else labels

    def _cluster(self, copies: Floats, runs: range) -> Ints:
        seeds = self.random_words(runs, 1, _CLUSTERING_STREAM).ravel().astype(np.uint32)
        choice = self.choice.for_runs(self.data_shape, self.starts)
        choice = choice.on_share(copies.shape[1] / len(self.values))
        if cluster_copies := choice.method.cluster_copies:
            return cluster_copies(copies, choice.n_clusters(self.k), seeds, self.starts)
        pairs = zip(copies, seeds.tolist(), strict=True)
        return np.stack([choice.cluster(copy, self.k, seed) for copy, seed in pairs])
