"""Which genes behave differently between conditions, in words and as a table."""

import numpy as np
import pandas as pd

from clustagree_core._support.cache import memoised
from clustagree_core._support.wording import counted, joined
from clustagree_core.interpret.conditions import FDR, FLAT, condition_clusters
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.prepare.gene_tests import CONDITION, INTERACTION

FEW_SHARE = 0.02


def conditions_sentence(analysis: Analysis) -> str:
    if (found := condition_clusters(analysis)) is None:
        return ""
    names = joined(found.conditions, most=5)
    if found.switches is None:
        return f"Without replicates, no difference between {names} can be told from noise."
    rates = analysis.prepared.tests[CONDITION]
    n_tested, n_differing = int(np.isfinite(rates).sum()), int((rates <= FDR).sum())
    n_courses, n_switches = (
        (analysis.prepared.tests[INTERACTION] <= FDR).sum(),
        found.switches.sum(),
    )
    few = (
        "Few genes differ between"
        if n_differing <= FEW_SHARE * n_tested
        else "Genes differ between"
    )
    return (
        f"{few if n_differing else 'No gene differs between'} {names}: {n_differing:,} of the "
        f"{n_tested:,} tested, at a false discovery rate of {FDR:.0%}. The difference changes with "
        f"time for {n_courses:,}, and {counted(int(n_switches), 'gene')} "
        f"{'switches' if n_switches == 1 else 'switch'} cluster by more than noise."
    )


def conditions_legend(analysis: Analysis) -> str:
    found = condition_clusters(analysis)
    assert found
    return (
        f"A gene's course in each condition is matched to the clusters' courses in "
        f"{found.conditions[0]}, or else where they move; "
        "flat means no change beyond its noise. Noise alone gives many "
        "genes two clusters, so rely on the column switch."
    )


@memoised
def conditions_table(analysis: Analysis) -> pd.DataFrame:
    """Every analysed gene: the switches first, then those that differ most surely."""
    found, prepared = condition_clusters(analysis), analysis.prepared
    assert found
    table = pd.DataFrame({"id": prepared.ids, "cluster": analysis.reference.labels + 1})
    for name, labels in zip(found.conditions, found.labels.T, strict=True):
        table[f"cluster in {name}"] = np.where(labels == FLAT, "flat", (labels + 1).astype(str))
    if found.switches is None:
        return table
    table["switch"] = np.where(found.switches, "yes", "no")
    for name in (CONDITION, INTERACTION):
        table[name] = prepared.tests[name][prepared.kept]
    return table.sort_values(["switch", CONDITION], ascending=[False, True], ignore_index=True)


def differing_genes(analysis: Analysis) -> pd.DataFrame:
    table = conditions_table(analysis)
    if CONDITION not in table:
        return table
    return table[(table[CONDITION] <= FDR) | (table["switch"] == "yes")]
