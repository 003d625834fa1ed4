"""The options of preparation."""

import math
from dataclasses import dataclass
from typing import Literal

from clustagree_core._support.options import declared, option


@dataclass(frozen=True, kw_only=True)
class Preparation:
    """How the table becomes the matrix that is clustered."""

    items: Literal["genes", "samples"] = option("genes", "what is clustered", "prepare")
    scale: Literal["auto", "counts", "linear", "log"] = option(
        "auto",
        "what the values are",
        "prepare",
        title="The values are",
        tip="Counts are corrected for depth and logged. Log values are never logged again.",
    )
    floor: float | None = option(
        None,
        "raise smaller values to this, before logs are taken",
        "prepare",
        title="Floor",
        panel="filters",
    )
    ceiling: float | None = option(
        None, "lower larger values to this", "prepare", title="Ceiling", panel="filters"
    )
    min_fold: float | None = option(
        None,
        "keep genes whose maximum over minimum exceeds this",
        "prepare",
        within=(1, math.inf),
        title="Minimum fold",
        panel="filters",
    )
    min_range: float | None = option(
        None,
        "keep genes whose maximum minus minimum exceeds this",
        "prepare",
        within=(0, math.inf),
        title="Minimum range",
        panel="filters",
    )
    min_amplitude: float | None = option(
        None,
        "keep genes whose means span at least this, in log2",
        "prepare",
        within=(0, math.inf),
        title="Minimum amplitude (log2)",
        tip="Standardising makes a small wobble look like a large change. 1 keeps the genes that "
        "change twofold.",
        panel="filters",
        step=0.5,
    )
    top: int | None = option(
        None,
        "keep this many genes, those of highest variance",
        "prepare",
        within=(2, math.inf),
        title="Most variable genes",
        panel="filters",
        step=100,
    )
    fdr: float = option(
        0.05,
        "of the test for genes that vary; 1 keeps all",
        "prepare",
        within=(1e-12, 1),
        title="FDR of the replicate test",
        tip="With replicates, genes that vary no more between groups than within them are set "
        "aside. 1 keeps every gene.",
        panel="filters",
        step=0.01,
    )
    merge_repeats: bool = option(
        False,
        "merge rows that share an id",
        "prepare",
        title="Merge rows that share a name",
        tip="Counts are added; other values are averaged.",
        panel="filters",
    )
    replicates: bool = option(
        True,
        "average replicates and take the noise from them",
        "prepare",
        title="Average replicates",
        panel="design",
    )
    loading: bool = option(
        True,
        "correct unequal loading of a mass spectrometer's intensities",
        "prepare",
        title="Correct loading",
        panel="scale",
    )
    max_missing: float = option(
        0.2,
        "largest share of gaps in an item",
        "prepare",
        within=(0, 0.9),
        title="Largest share of gaps",
        tip="Those with more are set aside. Fewer gaps are filled in.",
        panel="scale",
        step=0.05,
    )
    standardize: bool = option(
        True,
        "scale each item to mean 0 and deviation 1",
        "prepare",
        title="Standardise",
        tip="Cluster by the shape of each profile, whatever its level and amplitude.",
        panel="scale",
    )
    ordered: bool | None = option(
        None,
        "whether the columns are a series (default: judged by their names)",
        "prepare",
        title="The columns are",
        tip="In a series, gaps are interpolated and noise is read from neighbouring times.",
    )

    def __post_init__(self) -> None:
        for name, each in declared(type(self)).items():
            object.__setattr__(self, name, each.checked(getattr(self, name)))
