"""How a clustering method describes itself to the pages, the command and validation."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.errors import InputError

MAX_CLUSTERS = 100


@dataclass(frozen=True, kw_only=True)
class Parameter:
    name: str
    title: str
    help: str
    kind: type = int
    default: Any = None  # None: set from the data
    minimum: float = 1
    maximum: float = math.inf
    choices: tuple[str, ...] = ()

    def parse(self, text: str) -> Any:
        if self.choices:
            if text.lower() not in self.choices:
                raise InputError(f"{self.name} must be {' or '.join(self.choices)}, not {text!r}.")
            return text.lower()
        try:
            value = self.kind(text)
        except ValueError:
            value = math.nan
        if not (self.minimum <= value <= self.maximum and math.isfinite(value)):
            number = "a whole number" if self.kind is int else "a number"
            top = f" to {self.maximum:,}" if math.isfinite(self.maximum) else " up"
            raise InputError(
                f"{self.name} must be {number} from {self.minimum}{top}, not {text!r}."
            )
        return value


OWN_K = Parameter(
    name="k",
    title="Own number of clusters",
    help="Leave empty to use the same K as the reference.",
    minimum=2,
    maximum=MAX_CLUSTERS,
)


@dataclass(frozen=True, kw_only=True)
class Method:
    name: str
    title: str
    summary: str
    # (values, k, seed, **parameters) -> one label from 0 up for each item
    cluster: Callable[..., Ints]
    # (items, features, k) -> rough seconds on one core, for estimates and for sizing tasks.
    # Without it, the time that the data itself took is used.
    seconds: Callable[[int, int, int], float] | None
    parameters: tuple[Parameter, ...] = ()
    max_items: int | None = None
    too_large_advice: str = "Filter the data, or choose another method."
    chooses_k: bool = False
    replaces_k: str = ""  # a parameter that, once set, decides the number of clusters
    compact: bool = True  # its clusters gather about centres; else they can have any shape
    releases_gil: bool = False  # else it must run in a process, or it would freeze every visitor
    # (copies, k, seeds, starts) -> labels, where many perturbed copies are faster in one call
    cluster_copies: Callable[[Floats, int, Ints, int], Ints] | None = None
    cluster_data: Callable[..., Ints] | None = None  # where the data is treated unlike a copy
    data_cost: float = 1  # the time of that, in runs; it may hold the GIL
    own: bool = False  # the user's: it may make many clusters, and leave items in none
    # (values, labels, **parameters) -> items x clusters, for a method with soft memberships
    memberships: Callable[..., Floats] | None = None
    # (values, **parameters), raising for settings that do not suit the data. Never given a copy.
    check: Callable[..., None] | None = None
    # (the data's shape, starts in each run) -> what stands for `cluster` in the runs
    for_runs: Callable[[tuple[int, ...], int], Callable[..., Ints]] | None = None

    @property
    def uses_starts(self) -> bool:
        return bool(self.cluster_copies or self.for_runs)

    @property
    def all_parameters(self) -> tuple[Parameter, ...]:
        return self.parameters if self.chooses_k else (*self.parameters, OWN_K)


@dataclass(frozen=True)
class MethodChoice:
    """A method with the settings that the user gave it."""

    method: Method
    changed: tuple[tuple[str, Any], ...] = ()

    def __repr__(self) -> str:
        """The form that `parse_method` reads, which also serves as a cache key."""
        settings = ",".join(f"{name}={value}" for name, value in self.changed)
        return f"{self.method.name}:{settings}" if settings else self.method.name

    @property
    def title(self) -> str:
        settings = ", ".join(f"{name} {value}" for name, value in self.changed)
        return f"{self.method.title} ({settings})" if settings else self.method.title

    @property
    def options(self) -> dict[str, Any]:
        changed = dict(self.changed)
        return {p.name: changed.get(p.name, p.default) for p in self.method.parameters}

    def with_setting(self, name: str, value: object) -> MethodChoice:
        """Settings at their default are not recorded, so that equal choices are written alike."""
        parameters = {parameter.name: parameter for parameter in self.method.all_parameters}
        if name not in parameters:
            raise InputError(
                f"{self.method.name} has no setting {name!r}. "
                f"Its settings are {', '.join(parameters)}."
            )
        parsed = None if value is None else parameters[name].parse(str(value))
        changed = dict(self.changed) | {name: parsed}
        kept = [(n, v) for n, v in changed.items() if v not in (None, parameters[n].default)]
        return MethodChoice(self.method, tuple(sorted(kept)))

    @property
    def chooses_k(self) -> bool:
        return self.method.chooses_k or self.method.replaces_k in dict(self.changed)

    @property
    def needs_features(self) -> bool:
        """Most methods see nothing but the Euclidean distances between items."""
        return self.method.own or self.options.get("distance", "euclidean") != "euclidean"

    @property
    def label_type(self) -> np.dtype[Any]:
        return np.dtype(np.int16 if self.method.own else np.uint8)

    def for_runs(self, shape: tuple[int, ...], starts: int) -> MethodChoice:
        """For copies of data of this shape, which may themselves be smaller."""
        if not self.method.for_runs:
            return self
        return replace(
            self, method=replace(self.method, cluster=self.method.for_runs(shape, starts))
        )

    def on_share(self, share: float) -> MethodChoice:
        """For a random share of the items, among which a neighbourhood holds fewer."""
        if "neighbors" not in self.options:
            return self
        asked = self.options["neighbors"]
        return self.with_setting("neighbors", min(asked, max(3, round(share * asked))))

    def n_clusters(self, k: int) -> int:
        return int(dict(self.changed).get(OWN_K.name, k))

    def seconds(self, shape: tuple[int, ...], k: int) -> float:
        formula = self.method.seconds
        return formula(shape[0], shape[1], self.n_clusters(k)) if formula else 0.0

    def seconds_for_data(self, shape: tuple[int, ...], k: int) -> float:
        return self.seconds(shape, k) * self.method.data_cost

    def seconds_per_run(self, shape: tuple[int, ...], k: int, starts: int) -> float:
        return self.seconds(shape, k) * (starts / 5 if self.method.cluster_copies else 1)

    def fits(self, n_items: int) -> bool:
        return n_items <= (self.method.max_items or n_items)

    def check_size(self, n_items: int, items: str) -> None:
        if not self.fits(n_items):
            raise InputError(
                f"{self.method.title} takes at most {self.method.max_items:,} {items}, and there "
                f"are {n_items:,}. " + self.method.too_large_advice
            )

    def check_values(self, values: Floats) -> None:
        if self.method.check:
            self.method.check(values, **self.options)

    def cluster(self, values: Floats, k: int, seed: int) -> Ints:
        return self._apply(self.method.cluster, values, k, seed)

    def cluster_data(self, values: Floats, k: int, seed: int) -> Ints:
        return self._apply(self.method.cluster_data or self.method.cluster, values, k, seed)

    def _apply(self, cluster: Callable[..., Ints], values: Floats, k: int, seed: int) -> Ints:
        try:
            return cluster(values, self.n_clusters(k), seed, **self.options)
        except InputError:
            raise
        except (ValueError, ArithmeticError, RuntimeError, MemoryError) as error:  # its library's
            raise InputError(
                f"{self.title} failed on this data ({type(error).__name__}: {error}). "
                "Try other settings, or another method."
            ) from error
