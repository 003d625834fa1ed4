"""Everything that a user can set. Each field is an option of the command and of `assess`."""

from dataclasses import MISSING, dataclass, field, replace
from typing import Any, Self

import numpy as np

from clustagree_core._support.option import Options, option
from clustagree_core.agreement.measures import pair_weights
from clustagree_core.errors import InputError
from clustagree_core.judge.thresholds import threshold_rank
from clustagree_core.methods import parse_method
from clustagree_core.methods.base import MAX_CLUSTERS
from clustagree_core.prepare.preparation import Preparation

MAX_RUNS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Settings(Options):
    """How the prepared data is clustered, perturbed and judged."""

    k: int = option(MISSING, int, "number of clusters", within=(2, MAX_CLUSTERS))
    reference: str = option("kmeans", str, "the method that others are judged against")
    compare: tuple[str, ...] = option(
        (), tuple, "a method to judge (default, when nothing else is: pam, or clara on large data)"
    )
    unassigned: tuple[str, ...] = option((), tuple, "a label that means no class, such as grey")
    perturbation: str = option(
        "auto",
        str,
        "how copies are made",
        choices=("auto", "repeat", "cohort", "noise", "missing", "resample"),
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


def _split(options: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    own, preparation = (
        {declared.name: options[declared.name] for declared in group if declared.name in options}
        for group in (Settings.declared(), Preparation.declared())
    )
    if unknown := sorted(options.keys() - own.keys() - preparation.keys()):
        known = ", ".join(d.name for d in Settings.declared() + Preparation.declared())
        raise InputError(f"There is no setting {unknown[0]!r}. The settings are {known}.")
    return own, preparation
