"""Everything that a user can set. Each field is an option of the command and of `assess`."""

import math
from dataclasses import MISSING, Field, dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from clustagree_core.agreement.measures import pair_weights
from clustagree_core.errors import InputError
from clustagree_core.judge.thresholds import threshold_rank
from clustagree_core.methods import parse_method
from clustagree_core.methods.base import MAX_CLUSTERS

MAX_RUNS = 1_000_000


def option(
    default: Any,
    kind: type,
    help: str,
    *,
    within: tuple[float, float] = (-math.inf, math.inf),
    choices: tuple[str, ...] = (),
) -> Any:
    metadata = {"kind": kind, "help": help, "within": within, "choices": choices}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True, kw_only=True)
class _Options:
    def __post_init__(self) -> None:
        for declared in self.declared():
            value = getattr(self, declared.name)
            if value is not None or declared.default is not None:
                # One spelling for each value, because settings are cache keys.
                object.__setattr__(self, declared.name, _checked(declared, value))

    @classmethod
    def declared(cls) -> list[Field[Any]]:
        return [declared for declared in fields(cls) if declared.metadata]

    def options(self) -> dict[str, Any]:
        return {declared.name: getattr(self, declared.name) for declared in self.declared()}


@dataclass(frozen=True, kw_only=True)
class Preparation(_Options):
    """How the table becomes the matrix that is clustered."""

    items: str = option("genes", str, "what is clustered", choices=("genes", "samples"))
    scale: str = option(
        "auto", str, "what the values are", choices=("auto", "counts", "linear", "log")
    )
    floor: float | None = option(None, float, "raise smaller values to this")
    ceiling: float | None = option(None, float, "lower larger values to this")
    min_fold: float | None = option(
        None, float, "keep genes whose max/min exceeds this", within=(1, math.inf)
    )
    min_range: float | None = option(
        None, float, "keep genes whose max-min exceeds this", within=(0, math.inf)
    )
    top: int | None = option(None, int, "keep this many genes, by variance", within=(2, math.inf))
    merge_repeats: bool = option(False, bool, "merge rows that share an id")
    replicates: bool = option(True, bool, "average replicates and take the noise from them")
    fdr: float = option(
        0.05, float, "of the test for genes that vary; 1 keeps all", within=(1e-12, 1)
    )
    max_missing: float = option(0.2, float, "largest share of gaps in an item", within=(0, 0.9))
    standardize: bool = option(True, bool, "scale each item to mean 0 and deviation 1")
    ordered: bool | None = option(
        None, bool, "whether the columns are a series (default: judged by their names)"
    )


@dataclass(frozen=True, kw_only=True)
class Settings(_Options):
    """How the prepared data is clustered, perturbed and judged."""

    k: int = option(MISSING, int, "number of clusters", within=(2, MAX_CLUSTERS))
    reference: str = option("kmeans", str, "the method that others are judged against")
    compare: tuple[str, ...] = option(
        (), tuple, "a method to judge (default, when nothing else is: pam, or clara on large data)"
    )
    unassigned: tuple[str, ...] = option((), tuple, "a label that means no class, such as grey")
    perturbation: str = option(
        "noise", str, "how copies are made", choices=("noise", "missing", "resample")
    )
    hidden: float = option(0.1, float, "share of values that `missing` hides", within=(0.001, 0.5))
    runs: int = option(10_000, int, "number of perturbed copies", within=(1, MAX_RUNS))
    starts: int = option(5, int, "k-means starts on each copy", within=(1, 1000))
    sigma: float | None = option(None, float, "noise level (default: estimated)", within=(0, 1e12))
    sigma_factor: float = option(1.0, float, "multiplies the noise level", within=(0, 1000))
    seed: int = option(0, int, "seed of all randomness", within=(0, 2**32 - 1))
    alpha: float = option(0.05, float, "share of runs below the threshold", within=(1e-6, 0.5))
    weights: str = option("paper", str, "paper, equal, jaccard, or four numbers such as 4,1,1,1")
    names: tuple[str, ...] = option((), tuple, "a name for a reference cluster, such as 3=late")
    share: float = option(1.0, float, "of the methods that a robust cluster needs", within=(0.5, 1))
    enrich: str = option(
        "all", str, "the genes of a cluster that are tested", choices=("all", "core")
    )
    background: str = option(
        "analysed",
        str,
        "the genes that enrichment is judged against",
        choices=("analysed", "table", "annotated"),
    )
    preparation: Preparation = field(default_factory=Preparation)

    def __post_init__(self) -> None:
        super().__post_init__()
        for text in (self.reference, *self.compare):
            parse_method(text)
        pair_weights(np.zeros(1, int), self.weights)
        threshold_rank(self.alpha, self.runs)
        _ = self.cluster_names

    @property
    def cluster_names(self) -> dict[int, str]:
        """By cluster, counted from 0."""
        names = {}
        for entry in self.names:
            number, _, name = entry.partition("=")
            if not (number.strip().isdecimal() and 0 < int(number) <= 256 and name.strip()):
                raise InputError(
                    f"Give a cluster's number and name, such as 3=late, not {entry!r}."
                )
            names[int(number) - 1] = " ".join(name.split())
        return names

    @classmethod
    def from_options(cls, **options: Any) -> Self:
        """From one flat set of keywords, as `options` returns them."""
        own, preparation = _split(options)
        return cls(**own, preparation=Preparation(**preparation))

    def changed(self, **options: Any) -> Self:
        own, preparation = _split(options)
        return replace(self, **own, preparation=replace(self.preparation, **preparation))

    def options(self) -> dict[str, Any]:
        return super().options() | self.preparation.options()


def flag_of(name: str, value: object = True) -> str:
    """The command's spelling of an option, or of its being off."""
    flag = name.replace("_", "-")
    return (
        f"--{flag}"
        if value is not False
        else "--unordered"
        if name == "ordered"
        else f"--no-{flag}"
    )


def _split(options: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    own, preparation = (
        {declared.name: options[declared.name] for declared in group if declared.name in options}
        for group in (Settings.declared(), Preparation.declared())
    )
    if unknown := sorted(options.keys() - own.keys() - preparation.keys()):
        known = ", ".join(d.name for d in Settings.declared() + Preparation.declared())
        raise InputError(f"There is no setting {unknown[0]!r}. The settings are {known}.")
    return own, preparation


def _checked(declared: Field[Any], value: Any) -> Any:
    kind, choices = declared.metadata["kind"], declared.metadata["choices"]
    low, high = declared.metadata["within"]
    if kind is tuple:
        return (str(value),) if isinstance(value, str | int) else tuple(map(str, value or ()))
    if kind is str and isinstance(value, list | tuple):
        value = ",".join(map(str, value))
    if kind in (int, float):
        is_number = isinstance(value, Integral if kind is int else Real)
        valid = is_number and math.isfinite(value) and low <= value <= high
        wanted = "a whole number" if kind is int else "a number"
        wanted += f" from {low:,.10g}" if math.isfinite(low) else ""
        wanted += f" to {high:,.10g}" if math.isfinite(high) else ""
    elif kind is bool:
        valid, wanted = isinstance(value, bool | np.bool_), "True or False"
    else:
        valid = value in choices if choices else isinstance(value, str)
        wanted = " or ".join(choices) or "text"
    if not valid:
        name, meaning = declared.name, declared.metadata["help"].partition(" (default")[0]
        raise InputError(f"The setting {name} ({meaning}) must be {wanted}, not {value!r}.")
    return kind(value)
