import streamlit as st

from clustagree_core.present.figures.heatmaps import data_heatmap
from clustagree_core.present.previews import set_aside
from clustagree_core.present.setup import design_line, split_notes
from clustagree_core.server.workspace import problem_with
from pages.shared import session
from pages.shared.layout import layout_controls
from pages.shared.loading import load_controls
from pages.shared.navigation import enter_page, link, next_step
from pages.shared.preparing import filter_controls, items_control, scale_controls
from pages.shared.text import bullets, literal
from pages.shared.widgets import chart, download_table

LISTED = 1000

enter_page()
study, attempt = session.workspace().study, session.workspace().attempt

st.title("Data")
with st.expander("Load other data") if study else st.container():
    load_controls()
if attempt and attempt.refusal:
    st.error(literal(attempt.refusal))
    layout_controls(attempt)
    st.divider()
if study is None:
    st.stop()

table, problem = study.inputs.table, problem_with(study)
with st.container():
    if problem:
        st.error(literal(problem))
    else:
        prepared = study.prepared
        n_items, n_features = prepared.values.shape
        st.success(
            f"{n_items:,} of {len(prepared.input_ids):,} {prepared.items} are ready to be "
            f"clustered, on {n_features:,} values each. "
            f"The design is **{design_line(study.inputs.design)}**."
        )
    surprising, routine = split_notes([*study.inputs.notes, *(() if problem else prepared.steps)])
    for note in surprising:
        st.warning(literal(note), icon=":material/warning:")
    if not problem and prepared.noise is not None and study.sample_quality.odd_samples:
        st.warning(literal(study.sample_quality.sentence), icon=":material/warning:")
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    items_control(study)
    st.space("stretch")
    link("design", "Check the sample sheet")
    if not problem:
        next_step("choose_k", "Choose the number of clusters")
with st.container(key="steps"):
    bullets(routine, quiet=True)

if attempt and not attempt.refusal:
    with st.expander("How the file is read", expanded=bool(table.doubt)):
        layout_controls(attempt)
with st.expander("Scale and gaps"):
    scale_controls(study)
with st.expander("Filter genes"):
    filter_controls(study)
if problem:
    st.stop()

if len(left_out := set_aside(table, prepared)):
    with st.expander(f"Set aside ({len(left_out):,})"):
        st.dataframe(left_out.head(LISTED), hide_index=True, height=250)
        download_table(f"All {len(left_out):,}", left_out, "set_aside.csv")
chart(data_heatmap(prepared), "data heat map")
st.caption("The values that will be clustered. Red is high and blue is low.")
