"""What a sweep tries: the method at each value, on how many items, and how often."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.errors import InputError
from clustagree_core.methods import parse_method
from clustagree_core.methods.base import MAX_CLUSTERS, MethodChoice, Parameter
from clustagree_core.methods.steps import without_gaps
from clustagree_core.pipeline.study import Study

LARGEST_K = 15
MAX_VALUES = 100
STARTS = 20  # k-means starts, the same for the data and the null data sets
FOLDS = 12  # features are left out singly, or in this many groups
FEWEST_REPEATS, MOST_REPEATS = 10, 30  # null data sets, and as many perturbed copies
BUDGET_SECONDS = 20  # estimated, on one core; to fit it, repeats are cut first and then items
FEWEST_ITEMS = 300
_STREAM = 12


@dataclass(frozen=True)
class Trial:
    """The method at one value of the swept setting."""

    value: float
    choice: MethodChoice
    k: int
    seed: int

    @property
    def trivial(self) -> bool:
        return self.k == 1

    def seconds(self, shape: tuple[int, ...]) -> float:
        return self.choice.seconds_per_run(shape, self.k, self._starts)

    def attempt(self, values: Floats, *, checked: bool = False) -> Ints | InputError:
        """Labels from 0 up, or the method's refusal. As in a run, only real data is `checked`."""
        if self.trivial:
            return np.zeros(len(values), np.intp)
        try:
            if checked:
                self.choice.check_values(values)
            if cluster_copies := self.choice.method.cluster_copies:
                k, seeds = self.choice.n_clusters(self.k), np.array([self.seed])
                labels = cluster_copies(values[np.newaxis], k, seeds, self._starts)[0]
            else:
                labels = self.choice.cluster(values, self.k, self.seed)
        except InputError as error:
            return error.with_traceback(None)
        return without_gaps(labels)

    @property
    def _starts(self) -> int:
        return int(self.choice.options.get("starts") or STARTS)


@dataclass(frozen=True, kw_only=True, eq=False)
class Trials:
    setting: str
    choice: MethodChoice
    each: tuple[Trial, ...]
    rows: Ints  # the analysed items that take part
    repeats: int
    pass_seconds: float  # to try every value once

    @classmethod
    def of(cls, study: Study, setting: str = "k", values: Sequence[float] | None = None) -> Self:
        """Plan the trials without running them. Raises for bad input."""
        choice, k, seed = study.reference_choice, study.settings.k or 2, study.settings.seed
        (n_items, n_features), items = study.prepared.values.shape, study.prepared.items
        values = default_values(study, setting) if values is None else list(values)
        if not 0 < len(values) <= MAX_VALUES:
            raise InputError(f"Give from 1 to {MAX_VALUES} values to try, not {len(values):,}.")
        if setting == "k":
            own_k = choice.chooses_k
            choice = parse_method("kmeans") if own_k else choice.with_setting("k", None)
            each = [Trial(k, choice, k, seed) for k in _checked_k(study, values)]
        else:
            parameter = _parameter(choice, setting)
            parsed = sorted({parameter.parse(f"{value}") for value in values})
            each = [Trial(value, choice.with_setting(setting, value), k, seed) for value in parsed]

        def pass_seconds(n: int) -> float:
            copy = study.model.seconds(items, n, n_features)
            return sum(trial.seconds((n, n_features)) + copy / 2 for trial in each)

        n, fewest = n_items, max(FEWEST_ITEMS, 10 * each[-1].k)
        # Only for K: a setting such as neighbours would mean something else on fewer items.
        while setting == "k" and n > fewest and _repeats(pass_seconds(n)) < FEWEST_REPEATS:
            n = max(fewest, n * 4 // 5)
        return cls(
            setting=setting,
            choice=choice,
            each=tuple(each),
            rows=np.sort(np.random.default_rng([seed, _STREAM]).permutation(n_items)[:n]),
            repeats=int(np.clip(_repeats(pass_seconds(n)), FEWEST_REPEATS, MOST_REPEATS)),
            pass_seconds=pass_seconds(n),
        )

    @property
    def seconds(self) -> float:
        """The estimated time on one core."""
        return self.pass_seconds * (1 + FOLDS + 2 * self.repeats)


def sweepable(choice: MethodChoice) -> dict[str, Parameter]:
    """The method's own numeric settings."""
    return {p.name: p for p in choice.method.parameters if p.kind in (int, float) and not p.choices}


def largest_k(study: Study) -> int:
    """With a cluster for every distinct profile, nothing would be left to measure."""
    return min(MAX_CLUSTERS, study.prepared.n_distinct - 1)


def default_values(study: Study, setting: str) -> list[float]:
    n_items = study.prepared.n_distinct
    if setting == "k":
        return list(range(1, min(LARGEST_K, max(2, n_items // 3), largest_k(study)) + 1))
    parameter = _parameter(study.reference_choice, setting)
    if parameter.kind is int:
        middle = parameter.default or 10 * parameter.minimum
        steps = middle * np.array([0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.2, 1.5, 2, 3])
        values = [round(step) for step in steps if setting != "neighbors" or step < n_items]
    else:
        length = _neighbour_distance(study.prepared.values)
        # Radii scale with the neighbour distance, and beta inversely, in wider steps.
        middle, step = (1 / length, 2) if setting == "beta" else (length, 2**0.25)
        values = [float(f"{middle * step**power:.3g}") for power in range(-3, 4)]
    allowed = {value for value in values if parameter.minimum <= value <= parameter.maximum}
    return sorted(allowed) or [parameter.minimum]


def _neighbour_distance(values: Floats) -> float:
    """Roughly how far an item is from its tenth nearest."""
    probes = values[:: -(-len(values) // 30)]
    tenth = min(10, len(values) - 1)
    reach = [np.partition(np.linalg.norm(values - probe, axis=1), tenth)[tenth] for probe in probes]
    return float(np.median(reach)) or 1.0


def _repeats(pass_seconds: float) -> float:
    return (BUDGET_SECONDS / pass_seconds - 1 - FOLDS) / 2


def _parameter(choice: MethodChoice, setting: str) -> Parameter:
    if choice.method.own:
        raise InputError("The settings of your own method cannot be swept. Assess each in turn.")
    if setting not in (known := sweepable(choice)):
        raise InputError(
            f"{choice.method.title} has no numeric setting {setting!r}. "
            f"Choose from {', '.join(['k', *known])}."
        )
    return known[setting]


def _checked_k(study: Study, values: Sequence[float]) -> list[int]:
    """The validated values of K, plus 1 so that the gap can report no clusters."""
    if (largest := largest_k(study)) < 2:
        raise InputError(
            f"Choosing K needs at least 3 {study.prepared.items} with distinct profiles."
        )
    k = Parameter(name="K", title="", help="", maximum=largest)
    if len(checked := sorted({1, *(k.parse(f"{value}") for value in values)})) < 2:
        raise InputError("Give at least one K above 1.")
    return checked
