"""The one way to show a list: with a button that downloads the columns shown."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from clustagree_core.export.tables import to_csv
from clustagree_core.read.names import made_unique
from pages.shared.downloads import download

type Rows = pd.DataFrame | Callable[[], pd.DataFrame]  # a function is called at the click too
Columns = Mapping[str, Any]  # Streamlit's `column_config`
ROW_HEIGHT = 28


def show_table(
    rows: Rows,
    file_name: str,
    columns: Columns | None = None,
    *,
    legend: str = "",
    bar: DeltaGenerator | None = None,
    **options: Any,
) -> Any:
    """The button goes below the table, beside the `legend`, unless a `bar` is given for it."""
    defaults: dict[str, Any] = {"hide_index": True, "row_height": ROW_HEIGHT}
    with st.container(gap="xsmall"):
        shown = st.dataframe(_frame(rows), column_config=columns, **defaults | options)
        with bar or st.container(horizontal=True, wrap=False, horizontal_alignment="right"):
            if legend:
                st.caption(legend, width="stretch")
            download_table("Download", rows, file_name, columns, size="small")
    return shown


def download_table(
    label: str, rows: Rows, file_name: str, columns: Columns | None = None, **options: Any
) -> None:
    def build() -> bytes:
        return to_csv(_as_shown(_frame(rows), columns or {}))

    download(label, build, file_name, key=f"{label} {file_name}", **options)


def share_column() -> Any:
    return st.column_config.ProgressColumn(min_value=0, max_value=1, format="percent", step=0.01)


def _frame(rows: Rows) -> pd.DataFrame:
    return rows if isinstance(rows, pd.DataFrame) else rows()


def _as_shown(table: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    def heading(name: str) -> str:
        config = columns.get(name, name)
        return config if isinstance(config, str) else config.get("label") or name

    shown = [name for name in table if columns.get(name, name) is not None]
    return table[shown].set_axis(made_unique(list(map(heading, shown))), axis=1)
