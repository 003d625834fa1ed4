"""What the profiles and the heat map of all clusters draw, and their legends."""

import numpy as np

from clustagree_core._support.arrays import Ints
from clustagree_core.interpret.differences import has_partial_labels
from clustagree_core.interpret.informative_features import drawn_columns
from clustagree_core.interpret.members import members, status_ranks
from clustagree_core.pipeline.analysis import Analysis

MAX_PANELS = 24
MAX_LINES = 50
MAX_ROWS = 600


def evenly_spaced(items: Ints, most: int = MAX_LINES) -> Ints:
    return items[np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)]


def heatmap_order(analysis: Analysis) -> Ints:
    """By cluster, status and the other clusterings, so that the strips form blocks."""
    others = [clustering.labels for clustering in reversed(analysis.compared.values())]
    keys = [*others, status_ranks(analysis), analysis.reference.labels]
    stable_first = np.concatenate(members(analysis))
    # Short integers are sorted by counting.
    return stable_first[np.lexsort([key.astype(np.int16)[stable_first] for key in keys])]


def profiles_legend(analysis: Analysis) -> str:
    items, clusters = analysis.prepared.items, members(analysis)
    text = (
        f"Core {items} are in their cluster's colour, with their mean in bold; the rest are grey."
    )
    if max(map(len, clusters)) > MAX_LINES:
        text += f" Of a larger cluster, {MAX_LINES} are drawn, from the most to the least stable."
    if len(clusters) > MAX_PANELS:
        text += f" Only the first {MAX_PANELS} clusters are shown."
    return text + _columns_note(analysis)


def heatmap_legend(analysis: Analysis) -> str:
    items, count = analysis.prepared.items, analysis.n_items
    text = (
        f"All {count:,} {items} by cluster, the core first; red is high and blue is low. The "
        "strips on the left give each clustering's clusters, so a change of colour along a row is "
        "a disagreement. The strip on the right gives the status."
    )
    if has_partial_labels(analysis):
        text += " A gap in a strip means no label."
    if count > MAX_ROWS:
        text += (
            f" Each row is the mean of up to {-(-count // MAX_ROWS):,} neighbours, and the strips "
            "show the middle one."
        )
    return text + _columns_note(analysis)


def _columns_note(analysis: Analysis) -> str:
    shown, prepared = len(drawn_columns(analysis)), analysis.prepared
    if shown == prepared.values.shape[1]:
        return ""
    features = "genes" if prepared.items == "samples" else "columns"
    return f" Across are the {shown} {features} that differ most between clusters."
