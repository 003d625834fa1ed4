"""The file as it is, and the controls that correct how it is read."""

from dataclasses import replace
from typing import Any

import streamlit as st

from clustagree_core.present.previews import raw_grid
from clustagree_core.read.outline import Outline
from clustagree_core.read.table import Layout, Table
from clustagree_core.server.reading import Attempt
from pages.shared import session
from pages.shared.tables import show_table
from pages.shared.widgets import bound

MOST_LISTED = 2000


def layout_controls(attempt: Attempt) -> None:
    layout, table, outline = attempt.layout, attempt.table, attempt.outline
    sheets = table.sheets if table else outline.sheets if outline else ()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(sheets) > 1:
            sheet = table.sheet if table else outline and outline.sheet
            _control(st.selectbox, "Sheet", "sheet", sheet, Layout(), options=sheets)
        if outline is None:
            return
        plain = Layout(sheet=layout.sheet, transpose=layout.transpose)
        line = outline.heading_line if layout.heading_row is None else layout.heading_row
        _control(st.number_input, "Heading row", "heading_row", line, plain, min_value=0, width=130)
        if not attempt.source.parts:
            _id_control(layout, table, outline)
        if table and table.measures:
            unchosen, measure = replace(layout, columns=None), table.measure or None
            _control(st.selectbox, "Measure", "measure", measure, unchosen, options=table.measures)
        plain = Layout(sheet=layout.sheet, heading_row=layout.heading_row)
        _control(st.toggle, "Samples are in rows", "transpose", layout.transpose, plain)
    show_table(raw_grid(outline, table), "file_preview.csv", hide_index=False, height=212)
    _columns_control(layout, table, outline)


def _control(
    widget: Any, label: str, part: str, value: object, rest: Layout, **options: Any
) -> None:
    """`rest` is what stays of the layout when this part of it changes."""

    def apply(new: Any) -> None:
        chosen = tuple(n for n in options["options"] if n in new) if part == "columns" else new
        change: dict[str, Any] = {part: None if chosen == () else chosen}
        session.workspace().read_again(replace(rest, **change))

    bound(widget, label, key=part, value=value, apply=apply, **options)


def _id_control(layout: Layout, table: Table | None, outline: Outline) -> None:
    used = table.id_column if table and not layout.transpose else layout.id_column
    headings = outline.headings[:MOST_LISTED]
    label = f"{'Sample' if layout.transpose else 'Gene'} names are in"
    value = used if used in headings else None
    _control(st.selectbox, label, "id_column", value, layout, options=headings)


def _columns_control(layout: Layout, table: Table | None, outline: Outline) -> None:
    samples = table.columns if table and not table.doubt else layout.columns or ()
    reshaped = layout.transpose or not set(samples) <= set(outline.headings)
    options = samples if reshaped else outline.headings
    if reshaped or not 0 < len(options) <= MOST_LISTED:
        return  # the sample sheet can still leave samples out
    _control(
        st.multiselect,
        "Sample columns",
        "columns",
        list(samples),
        layout,
        options=options,
        help="The other columns are kept as annotations, and can serve as classes.",
    )
