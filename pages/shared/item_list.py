"""A list of genes or samples, in which a click opens one."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from clustagree_core._support.arrays import Ints
from clustagree_core._support.hashing import fingerprint
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.tables import brief_item_table, item_table, rounded_stability
from pages.shared.downloads import up_to_date
from pages.shared.tables import ROW_HEIGHT, show_table

ROWS_SHOWN = 14
ROOM = 545  # pixels for the columns beside an item's detail, in a window 1366 wide
_SHARE, _NARROW, _WIDEST = 72, 90, 300
_OPENED = "opened item"
_NUMBERS = {
    "Stability": st.column_config.NumberColumn(
        format="percent",
        step=0.01,
        width=_SHARE,
        help="The share of runs in which it stays with most of its cluster.",
    ),
    "Amplitude": st.column_config.NumberColumn(format="%.2f", help="Its range, in log2."),
    "Mean agreement": st.column_config.NumberColumn(
        format="%.3f", help="Its local agreement, averaged over the runs."
    ),
}


def list_items(
    analysis: Analysis,
    select: Callable[[Analysis], Ints],
    name: str,
    *,
    bar: DeltaGenerator | None = None,
    in_full: bool = False,
) -> int | None:
    """List all the selected items, so that sorting covers all. Return the one that is clicked."""

    def rows(result: Analysis) -> pd.DataFrame:
        table = (item_table if in_full else brief_item_table)(result, select(result))
        return rounded_stability(table)

    items = select(analysis)
    cells = show_table(
        up_to_date(analysis, rows),
        f"{name}.csv",
        _NUMBERS | _text_columns(rows(analysis), fitted=not in_full),
        bar=bar,
        height="content" if len(items) <= ROWS_SHOWN else (ROWS_SHOWN + 1) * ROW_HEIGHT,
        key=f"{name} {fingerprint(items, in_full)}",  # a new list starts unselected
        on_select="rerun",
        selection_mode="single-cell",
        lazy=False,
    ).selection.cells
    if not cells:
        return None
    item = int(items[cells[0][0]])
    st.session_state[_OPENED] = item, analysis.prepared.ids[item]
    return item


def opened_item(analysis: Analysis, items: Ints) -> int:
    """The item that was last clicked, for as long as it is listed; or else the first."""
    item, name = st.session_state.get(_OPENED, (-1, ""))
    return int(item if item in items and analysis.prepared.ids[item] == name else items[0])


def _text_columns(table: pd.DataFrame, *, fitted: bool) -> dict[str, Any]:
    """As wide as their longest cell, where there is room. Streamlit measures only the first few."""
    wanted = {
        str(name): 22 + 7 * max(map(len, [str(name), *cells.dropna().unique()]))
        for name, cells in table.select_dtypes(exclude="number").items()
    }
    room, most = ROOM - _SHARE, _WIDEST
    while fitted and most > _NARROW and sum(min(width, most) for width in wanted.values()) > room:
        most -= 5
    return {name: st.column_config.Column(width=min(width, most)) for name, width in wanted.items()}
