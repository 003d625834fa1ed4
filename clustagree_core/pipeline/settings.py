"""Everything that a user can set. Each field is an option of the pages, the command and the API."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from clustagree_core._support.options import Stage, declared, option
from clustagree_core.agreement.measures import pair_weights
from clustagree_core.errors import InputError
from clustagree_core.judge.thresholds import threshold_rank
from clustagree_core.methods import MethodSpec, checked_method
from clustagree_core.methods.base import MAX_CLUSTERS
from clustagree_core.methods.own import MAX_OWN_CLUSTERS, OwnMethod
from clustagree_core.prepare.preparation import Preparation

MAX_RUNS = 1_000_000


def _checked_weights(weights: str | Sequence[float]) -> str:
    text = ",".join(map(str, weights)) if np.ndim(weights) else str(weights)
    pair_weights(np.zeros(1, int), text)
    return text


def _checked_order(order: str | Sequence[int]) -> str:
    words = (" ".join(map(str, order)) if np.ndim(order) else str(order)).replace(",", " ").split()
    numbers = [int(w) for w in words if w.isdecimal() and 0 < float(w) <= MAX_OWN_CLUSTERS]
    if len(set(numbers)) < len(words):
        raise InputError(
            f"Give the order as cluster numbers, each once, such as 3,1,2, not {order!r}."
        )
    return ",".join(map(str, numbers))


@dataclass(frozen=True, kw_only=True)
class Settings(Preparation):
    """How the data is prepared, clustered, perturbed and judged."""

    k: int | None = option(
        None,
        "number of clusters; a reference that chooses its own needs none",
        "cluster",
        within=(2, MAX_CLUSTERS),
        title="Number of clusters (K)",
        tip="Every method is asked for this many clusters.",
    )
    reference: MethodSpec = option(
        "kmeans",
        "the method that others are judged against",
        "run",
        convert=checked_method,
        types="str, estimator or function",
    )
    compare: Sequence[MethodSpec] | MethodSpec = option(
        (),
        "a method to judge (default, when nothing else is: pam, or clara on large data)",
        "score",
        convert=checked_method,
        types="str, estimator or function, or a list of them",
    )
    unassigned: Sequence[str] = option(
        (),
        "a label that means no class, such as grey",
        "score",
        title="Classes that mean “unassigned”",
        tip="Such as the -1 of HDBSCAN or the grey of WGCNA. They are left out of the comparison.",
    )
    runs: int | Literal["auto"] | None = option(
        None,
        "number of perturbed copies (default: auto, which is until the verdicts are settled)",
        "report",
        auto=True,
        within=(1, MAX_RUNS),
        title="Runs",
        tip="Left empty, it is the paper's 10,000 where that is quick, and otherwise 1,000 or as "
        "many more as settle the verdicts.",
        panel="run",
        step=1000,
    )
    perturbation: Literal["auto", "repeat", "cohort", "noise", "missing", "resample"] = option(
        "auto",
        "how copies are made",
        "run",
        title="How copies are made",
        tip="Automatic takes the one that is most like a real repeat. Noise is the paper's.",
    )
    hidden: float = option(
        0.1,
        "share of values that `missing` hides",
        "run",
        within=(0.001, 0.5),
        models=("missing",),
        title="Share of values hidden",
        panel="run",
        step=0.01,
    )
    sigma: float | None = option(
        None,
        "noise level (default: estimated)",
        "run",
        within=(0, 1e12),
        models=("noise",),
        title="Noise level",
        tip="The deviation of the added noise. Leave it empty to use the estimate from your data. "
        "More noise makes agreement easier to reach.",
        step=0.05,
    )
    sigma_factor: float = option(
        1.0,
        "multiplies the errors of the copies",
        "run",
        within=(0, 1000),
        models=("noise", "repeat", "cohort"),
        title="Multiply the errors by",
        panel="expert",
        step=0.1,
    )
    starts: int = option(
        5,
        "starts of k-means or c-means on each copy",
        "run",
        within=(1, 1000),
        title="Starts in each run",
        tip="With one start, as in the paper, the luck of the start counts as noise too.",
    )
    seed: int = option(
        0,
        "seed of all randomness",
        "cluster",
        within=(0, 2**32 - 1),
        title="Seed",
        tip="One seed always gives one result.",
        panel="expert",
    )
    alpha: float = option(
        0.05,
        "share of runs below the threshold",
        "report",
        within=(1e-6, 0.5),
        title="False-alarm rate (alpha)",
        tip="How often chance alone would be called a disagreement. A larger alpha flags more.",
    )
    weights: str | Sequence[float] = option(
        "paper",
        "paper, equal, jaccard, or four numbers such as 4,1,1,1",
        "score",
        convert=_checked_weights,
        title="Weights of pairs",
        tip="The paper's weights make rare kinds of pair count more. You can also type four "
        "numbers, for pairs together in both, the reference only, the other only, and neither.",
    )
    names: Sequence[str] = option((), "a name for a reference cluster, such as 3=late", "report")
    order: str | Sequence[int] | None = option(
        None,
        "the clusters to put first, such as 3,1,2; all are then numbered anew",
        "score",
        convert=_checked_order,
        types="str or list of int",
    )
    highlight: Sequence[str] = option((), "a gene or sample to label in the figures", "report")
    share: float = option(
        1.0,
        "of the clusterings that a robust cluster needs",
        "report",
        within=(0.5, 1),
        title="Clusterings that must agree",
        tip="The reference and any classes of your own count too.",
    )
    enrich: Literal["all", "core"] = option(
        "all",
        "the genes of a cluster that are tested",
        "report",
        title="Genes tested",
        tip="The core genes are more surely in their cluster, but fewer genes give less power.",
    )
    background: Literal["analysed", "table", "annotated"] = option(
        "analysed",
        "the genes that enrichment is judged against",
        "report",
        title="Against the",
        tip="The analysed genes show what sets a cluster apart from the others. The whole table "
        "also finds what all the genes that passed the filters have in common.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        threshold_rank(self.alpha, self.fixed_runs or MAX_RUNS)
        _ = self.cluster_names

    @property
    def fixed_runs(self) -> int | None:
        assert not isinstance(self.runs, str)  # `auto` has become None
        return self.runs

    @property
    def compared(self) -> tuple[MethodSpec, ...]:
        assert isinstance(self.compare, tuple)  # whatever was given
        return self.compare

    @property
    def cluster_names(self) -> dict[int, str]:
        """By cluster, counted from 0 as before any reordering."""
        names = {}
        for entry in self.names:
            number, _, name = entry.partition("=")
            if not (
                number.strip().isdecimal() and 0 < int(number) <= MAX_OWN_CLUSTERS and name.strip()
            ):
                raise InputError(
                    f"Give a cluster's number and name, such as 3=late, not {entry!r}."
                )
            names[int(number) - 1] = " ".join(name.split())
        return names

    @property
    def first_clusters(self) -> list[int]:
        """Those in `order`, counted from 0."""
        return [int(number) - 1 for number in str(self.order or "").split(",") if number]

    def changed(self, **options: Any) -> Self:
        known = declared(Settings)
        if unknown := sorted(options.keys() - known.keys()):
            raise InputError(
                f"There is no setting {unknown[0]!r}. The settings are {', '.join(known)}."
            )
        return replace(self, **options)

    def of_stage(self, stage: Stage, model: str = "") -> dict[str, Any]:
        """What that stage's result depends on, beside the stages before it."""
        return {
            name: getattr(self, name)
            for name, each in declared(type(self)).items()
            if each.stage == stage and each.applies_to(model)
        }

    def options(self) -> dict[str, Any]:
        """As JSON can hold them: a user's own method is there by name, without its code."""

        def plain(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(plain, value))
            return repr(value) if isinstance(value, OwnMethod) else value

        return {name: plain(getattr(self, name)) for name in declared(Settings)}
