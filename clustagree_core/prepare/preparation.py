"""The options of preparation."""

import math
from dataclasses import dataclass

from clustagree_core._support.option import Options, option


@dataclass(frozen=True, kw_only=True)
class Preparation(Options):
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
