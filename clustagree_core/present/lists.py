"""A pasted list of items: which were found, and whether they belong together."""

import numpy as np

from clustagree_core._support.arrays import Ints
from clustagree_core._support.rounding import rounded
from clustagree_core._support.wording import joined
from clustagree_core.interpret.consensus import (
    MAX_LIST_RUNS,
    Consensus,
    consensus_of,
    list_cohesion,
)
from clustagree_core.interpret.listed import Listed
from clustagree_core.interpret.members import is_core
from clustagree_core.interpret.sampled_runs import sampled_runs
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.overviews import MAX_LINES, evenly_spaced
from clustagree_core.present.phrases import count_of, runs_phrase


def found_sentence(analysis: Analysis, listed: Listed) -> str:
    return f"Found {count_of(analysis, len(listed.items))}. {missed_sentence(listed)}".strip()


def missed_sentence(listed: Listed) -> str:
    missed = {"Set aside before clustering": listed.set_aside, "Not in the table": listed.unknown}
    return " ".join(f"{why}: {joined(names, 6)}." for why, names in missed.items() if names)


def list_sentence(analysis: Analysis, items: Ints) -> str:
    """Where two or more listed items are, and how often they cluster together."""
    reference = analysis.reference
    counts = np.bincount(reference.labels[items])
    clusters = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    places = [f"{counts[c]:,} in cluster {reference.name_of(c)}" for c in clusters[:3]]
    if len(clusters) > 3:
        places.append(f"{counts[clusters[3:]].sum():,} elsewhere")
    own, usual = rounded(*list_cohesion(analysis, items), like=".0%", limits=[0, 1])
    return (
        f"{count_of(analysis, len(items))}, {is_core(analysis)[items].sum():,} of them core: "
        f"{joined(places)}. Two of them share a cluster in {own} of runs, against "
        f"{usual} for any two {analysis.prepared.items}."
    )


def drawn_items(analysis: Analysis, items: Ints) -> Ints:
    """The subset that is drawn, ordered by cluster and then by decreasing stability."""
    keys = -analysis.baseline.stability[items], analysis.reference.labels[items]
    return evenly_spaced(items[np.lexsort(keys)])


def list_consensus(analysis: Analysis, items: Ints) -> Consensus:
    groups = list(drawn_items(analysis, items)[:, np.newaxis])
    return consensus_of(groups, sampled_runs(analysis)[:MAX_LIST_RUNS])


def list_legend(analysis: Analysis, items: Ints) -> str:
    some = f" {MAX_LINES} of the {len(items):,} are drawn." if len(items) > MAX_LINES else ""
    runs = runs_phrase(analysis, MAX_LIST_RUNS)
    return f"Their expression, and how often each two share a cluster in {runs}.{some}"
