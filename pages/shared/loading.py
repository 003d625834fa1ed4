"""The controls that bring data in, and correct how it is read."""

from functools import partial

import streamlit as st

from clustagree_core.read.grids.source import Source
from clustagree_core.read.inputs import Inputs
from clustagree_core.read.table import Layout
from clustagree_core.server.examples import EXAMPLES, Example
from pages.shared import session
from pages.shared.text import literal
from pages.shared.widgets import action_button, bound, paste, upload


def load_controls() -> None:
    def load(source: Source) -> None:
        session.workspace().load(source)

    def take(example: Example) -> None:
        session.workspace().open_example(example.inputs(), example.settings)

    own, examples = st.columns([3, 2], gap="large")
    with own:
        upload("Expression table, or a saved analysis", "table", load)
        st.caption(
            "Counts, intensities or log values, with a row for each gene. CSV, TSV, Excel, GEO "
            "series matrix, GCT, RES, PCL, CDT, or the output of featureCounts, HTSeq, STAR or "
            "salmon."
        )
        paste("Paste a table instead", "pasted table", load)
    with examples:
        st.markdown("Or take an example")
        for example in EXAMPLES:
            action_button(example.title, partial(take, example), help=example.description)


def way_back() -> None:
    workspace = session.workspace()
    if workspace.previous:
        name = literal(workspace.previous.inputs.table.name)
        action_button(f"Go back to {name}", workspace.go_back, icon=":material/undo:")


def layout_controls(inputs: Inputs) -> None:
    table, layout, workspace = inputs.table, inputs.layout, session.workspace()
    if inputs.source is None:
        st.caption("To read the file in another way, load the original again.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(table.sheets) > 1:
            bound(
                st.selectbox,
                "Sheet",
                key="sheet",
                value=table.sheet,
                apply=lambda sheet: workspace.read_again(Layout(sheet=sheet)),
                options=table.sheets,
            )
        bound(
            st.toggle,
            "The file has samples in rows",
            key="transpose",
            value=layout.transpose,
            apply=lambda turn: workspace.read_again(Layout(sheet=layout.sheet, transpose=turn)),
        )
    if layout.transpose:
        return
    headings = list(table.headings)
    id_key, columns_key = (f"{field} {table.key}" for field in ("id column", "sample columns"))

    def read_columns() -> None:
        id_column, columns = st.session_state[id_key], st.session_state[columns_key]
        samples = tuple(name for name in headings if name in columns and name != id_column)
        workspace.read_again(
            Layout(sheet=layout.sheet, id_column=id_column, columns=samples or None)
        )

    with st.form("columns", border=False):
        current = headings.index(table.id_column) if table.id_column in headings else None
        st.selectbox("Gene names are in", headings, current, key=id_key, width=320)
        st.multiselect(
            "Sample columns",
            headings,
            default=[] if table.doubt else [name for name in table.columns if name in headings],
            key=columns_key,
            wrap=True,
            help="The other columns are kept as annotations, and can serve as classes.",
        )
        st.form_submit_button("Read these columns", on_click=session.attempt, args=(read_columns,))
