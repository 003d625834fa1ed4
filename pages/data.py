import streamlit as st

from clustagree_core.examples import EXAMPLES
from clustagree_core.figures.heatmaps import data_heatmap
from clustagree_core.inputs import read_inputs
from clustagree_core.previews import set_aside, table_head
from clustagree_core.server.workspace import problem_with
from pages.shared import session
from pages.shared.navigation import enter_page, next_step
from pages.shared.preparing import filter_controls, items_control, scale_controls
from pages.shared.text import literal
from pages.shared.widgets import chart, upload

enter_page()
workspace = session.workspace()
study = workspace.study

st.title("Data")
with st.expander("Load other data") if study else st.container():
    own, examples = st.columns([3, 2], gap="large")
    with own:
        upload(
            "Expression table",
            "table",
            lambda source: workspace.open(read_inputs(source)),
        )
        st.caption("CSV or TSV, with a row for each gene and a column for each sample.")
    with examples:
        st.markdown("Or take an example")
        for example in EXAMPLES:
            if st.button(example.title, help=example.description):
                workspace.open(example.inputs(), example.settings)
                st.rerun()
    if workspace.previous:
        name = literal(workspace.previous.inputs.table.name)
        st.button(f"Go back to {name}", icon=":material/undo:", on_click=workspace.go_back)
if study is None:
    st.stop()

table = study.inputs.table
st.subheader(literal(table.name), anchor=False)
items_control(study)
with st.expander("Scale and gaps"):
    scale_controls(study)
with st.expander("Filter genes"):
    filter_controls(study)
if problem := problem_with(study):
    st.error(literal(problem))
    st.dataframe(table_head(table), hide_index=True)
    st.stop()

prepared = study.prepared
n_items, n_features = prepared.values.shape
st.success(
    f"{n_items:,} of {len(prepared.input_ids):,} {prepared.items} are ready to be clustered, "
    f"on {n_features:,} values each."
)
st.markdown("\n".join(f"- {literal(line)}" for line in (*table.notes, *prepared.steps)))
next_step("methods", "Choose methods")

left_out = set_aside(table, prepared)
picture, preview, excluded = st.tabs(
    ["Heat map", "Table as read", f"Set aside ({len(left_out):,})"]
)
with picture:
    chart(data_heatmap(prepared), "data heat map")
    st.caption("The values that will be clustered. Red is high and blue is low.")
preview.dataframe(table_head(table), hide_index=True)
excluded.dataframe(left_out, hide_index=True)
