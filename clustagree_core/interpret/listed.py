"""Finding the names of a pasted list among the items."""

from dataclasses import dataclass

import numpy as np

from clustagree_core._support.arrays import Ints
from clustagree_core._support.cache import memoised
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.read.name_lists import look_up, name_index, split_names

_SET_ASIDE = -1


@dataclass(frozen=True, eq=False)
class Listed:
    items: Ints  # among the analysed items
    set_aside: list[str]
    unknown: list[str]
    names: dict[int, str]  # the first that each item was listed under


def find_listed(analysis: Analysis, text: str) -> Listed:
    index = _name_index(analysis)
    found = {name: look_up(name, index) for name in split_names(text, index)}
    items = {item for matches in found.values() for item in matches} - {_SET_ASIDE}
    return Listed(
        np.array(sorted(items), int),
        set_aside=[name for name, matches in found.items() if set(matches) == {_SET_ASIDE}],
        unknown=[name for name, matches in found.items() if not matches],
        names={at: name for name in reversed(found) for at in found[name] if at in items},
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
        named = {name: positions[rows].tolist() for name, rows in name_index(names).items()}
        index = named | index
    return index
