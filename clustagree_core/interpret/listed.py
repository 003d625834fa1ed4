"""Finding the names of a pasted list among the items."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from clustagree_core._support.arrays import Ints
from clustagree_core._support.cache import memoised
from clustagree_core.pipeline.analysis import Analysis

_SET_ASIDE = -1


@dataclass(frozen=True, eq=False)
class Listed:
    items: Ints  # among the analysed items
    set_aside: list[str]
    unknown: list[str]


def find_listed(analysis: Analysis, text: str) -> Listed:
    """Match names, ignoring case. Lines, tabs, commas, semicolons, bars or spaces separate them."""
    index = _name_index(analysis)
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


@memoised
def _name_index(analysis: Analysis) -> dict[str, list[int]]:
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
