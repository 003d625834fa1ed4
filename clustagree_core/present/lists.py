"""A pasted list of items: which were found, and whether they belong together."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from clustagree_core._support.arrays import Ints
from clustagree_core._support.cache import memoised
from clustagree_core._support.wording import joined
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.clusters import is_core
from clustagree_core.present.common import count_of, percent, runs_phrase, sampled_runs
from clustagree_core.present.consensus import Consensus, consensus_of, share_together
from clustagree_core.present.overviews import MAX_LINES, evenly_spaced

MAX_RUNS = 1000
_SET_ASIDE = -1


@dataclass(frozen=True, eq=False)
class Listed:
    items: Ints  # among the analysed items
    set_aside: list[str]
    unknown: list[str]


def find_listed(analysis: Analysis, text: str) -> Listed:
    """Names are in any case, and apart by lines, tabs, commas, semicolons or spaces."""
    index = _index(analysis)
    names = [text]
    # Coarse separators first, because a name may itself hold the finer ones.
    for separator in (r"[\r\n]", r"\t", r"[,;|]", r"\s"):
        pieces = ([n] if n.casefold() in index else re.split(separator, n) for n in names)
        names = [name.strip() for piece in pieces for name in piece]
    names = [name if name.casefold() in index else name.strip("\"'") for name in names]
    found = {name: index.get(name.casefold(), []) for name in names if name}
    items = {item for matches in found.values() for item in matches} - {_SET_ASIDE}
    return Listed(
        np.array(sorted(items), int),
        set_aside=[name for name, matches in found.items() if set(matches) == {_SET_ASIDE}],
        unknown=[name for name, matches in found.items() if not matches],
    )


def found_sentence(analysis: Analysis, listed: Listed) -> str:
    return f"Found {count_of(analysis, len(listed.items))}. {missed_sentence(listed)}".strip()


def missed_sentence(listed: Listed) -> str:
    missed = {"Set aside before clustering": listed.set_aside, "Not in the table": listed.unknown}
    return " ".join(f"{why}: {joined(names, 6)}." for why, names in missed.items() if names)


def list_sentence(analysis: Analysis, items: Ints) -> str:
    """Of two or more items."""
    reference = analysis.reference
    counts = np.bincount(reference.labels[items])
    clusters = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    places = [f"{counts[c]:,} in cluster {reference.name_of(c)}" for c in clusters[:3]]
    if len(clusters) > 3:
        places.append(f"{counts[clusters[3:]].sum():,} elsewhere")
    runs = sampled_runs(analysis)[:MAX_RUNS]
    own = consensus_of([items], runs).together.item()
    as_one = analysis.baseline.tables[: len(runs)].sum(axis=1, keepdims=True)
    usual = share_together(as_one, np.array([analysis.n_items])).item()
    return (
        f"{count_of(analysis, len(items))}, {is_core(analysis)[items].sum():,} of them core: "
        f"{joined(places)}. Two of them share a cluster in {percent(own)} of runs, against "
        f"{percent(usual)} for any two {analysis.prepared.items}."
    )


def drawn_items(analysis: Analysis, items: Ints) -> Ints:
    """As many of these as can be told apart, by cluster and with the most stable first."""
    keys = -analysis.baseline.stability[items], analysis.reference.labels[items]
    return evenly_spaced(items[np.lexsort(keys)])


def list_consensus(analysis: Analysis, items: Ints) -> Consensus:
    groups = list(drawn_items(analysis, items)[:, np.newaxis])
    return consensus_of(groups, sampled_runs(analysis)[:MAX_RUNS])


def list_legend(analysis: Analysis, items: Ints) -> str:
    some = f" {MAX_LINES} of the {len(items):,} are drawn." if len(items) > MAX_LINES else ""
    runs = runs_phrase(analysis, MAX_RUNS)
    return f"Their expression, and how often each two share a cluster in {runs}.{some}"


@memoised
def _index(analysis: Analysis) -> dict[str, list[int]]:
    """Items by id; or else by a column of other names, such as gene symbols."""
    prepared = analysis.prepared
    positions = np.full(len(prepared.input_ids), _SET_ASIDE)
    positions[prepared.kept] = np.arange(len(prepared.kept))
    columns = [prepared.input_ids.tolist()]
    for _, cells in analysis.inputs.annotations(prepared.items).items():
        filled = cells[cells != ""]
        if filled.nunique() > len(filled) / 2:  # names, not classes
            columns.append(cells.astype(str).tolist())
    index: dict[str, list[int]] = {}
    for names in columns:
        named = defaultdict(list)
        for name, position in zip(names, positions.tolist(), strict=False):
            named[name.casefold()].append(position)
        index = named | index
    return dict(index)
