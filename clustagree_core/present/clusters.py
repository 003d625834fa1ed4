"""Each reference cluster: how large it is, and how well it holds."""

import numpy as np
import pandas as pd

from clustagree_core._support.cache import memoised
from clustagree_core._support.wording import joined
from clustagree_core.interpret.members import is_core, members
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.separation import MEANINGS


@memoised
def cluster_table(analysis: Analysis) -> pd.DataFrame:
    """A row for each reference cluster. Lowest and Highest refer to mean local agreement."""
    baseline, core = analysis.baseline, is_core(analysis)
    separation, name_of = analysis.separation, analysis.reference.name_of
    amplitudes, of_genes = analysis.prepared.amplitudes, analysis.prepared.items == "genes"
    return pd.DataFrame(
        {
            "Cluster": name_of(cluster),
            "Size": len(items),
            "Separation": separation.words[cluster],
            "Core": int(core[items].sum()),
            **({"Amplitude": np.median(amplitudes[items])} if of_genes else {}),
            "Stability": baseline.stability[items].mean(),
            "Mean agreement": baseline.mean_local[items].mean(),
            "Lowest": baseline.mean_local[items].min(),
            "Highest": baseline.mean_local[items].max(),
            "Belongs with": ", ".join(map(name_of, separation.belongs_with(cluster))),
        }
        for cluster, items in enumerate(members(analysis))
    )


def clusters_sentence(analysis: Analysis) -> str:
    table, items = cluster_table(analysis), analysis.prepared.items
    weak, core = table[table["Core"] <= table["Size"] / 2], f"core ({analysis.model.shown})"
    if not table["Core"].any():
        return f"None of the {items} is core."
    if weak.empty:
        least = (100 * table["Core"] // table["Size"]).min()
        share = "all" if least == 100 else f"at least {least}% of the"
        return f"In every cluster, {share} {items} are {core}."
    if len(weak) == len(table):
        return f"In no cluster are most {items} {core}."
    return (
        f"In {len(table) - len(weak)} of {len(table)} clusters, most {items} are {core}. "
        f"Be careful with cluster{'s' * (len(weak) > 1)} {joined(list(weak['Cluster']))}."
    )


def cluster_table_legend(analysis: Analysis) -> str:
    used = (word for word in MEANINGS if word in analysis.separation.words)
    return " ".join(f"{word.capitalize()}: {MEANINGS[word]}." for word in used) + (
        f" Stability is how often a member stays with its cluster in the {analysis.model.runs}, "
        "and agreement how well it keeps its companions (1 is perfect): the mean over the members, "
        "and the lowest and highest of them."
        + " Amplitude is its genes' median range, in log2."
        * (analysis.prepared.items == "genes")
    )
