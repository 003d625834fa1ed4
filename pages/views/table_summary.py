"""What became of the table, and the controls that change that."""

import streamlit as st

from clustagree_core.pipeline.study import Study
from clustagree_core.present.figures.heatmaps import data_heatmap
from clustagree_core.present.previews import set_aside
from clustagree_core.present.setup import design_line, split_notes
from pages.shared import session
from pages.shared.layout import layout_controls
from pages.shared.preparing import filter_controls, items_control, scale_controls
from pages.shared.tables import show_table
from pages.shared.text import bullets, literal
from pages.shared.widgets import chart


def show_table_summary(study: Study, problem: str | None) -> None:
    attempt, table = session.workspace().attempt, study.inputs.table
    with st.container(horizontal=True, gap="medium"):
        with st.container(width="content"):
            items_control(study)
        if problem:
            st.error(literal(problem))
        else:
            st.success(_ready_sentence(study))
    cautions, routine = split_notes(
        [*study.inputs.notes, *(() if problem else study.prepared.steps)]
    )
    if not problem and study.prepared.noise is not None and study.sample_quality.odd_samples:
        cautions.append(study.sample_quality.sentence)
    with st.container(key="steps", gap="xsmall"):
        for caution in cautions:
            st.warning(literal(caution), icon=":material/warning:")
        bullets(routine, quiet=True)

    if attempt and not attempt.refusal:
        with st.expander("How the file is read", expanded=bool(table.doubt)):
            layout_controls(attempt)
    with st.expander("Scale and gaps"):
        scale_controls(study)
    with st.expander("Filter genes"):
        filter_controls(study)
    if problem:
        return
    if len(left_out := set_aside(table, study.prepared)):
        with st.expander(f"Set aside ({len(left_out):,})"):
            show_table(left_out, "set_aside.csv", height=250)
    chart(data_heatmap(study.prepared), "data heat map")
    st.caption("The values that will be clustered. Red is high and blue is low.")


def _ready_sentence(study: Study) -> str:
    prepared = study.prepared
    n_items, n_features = prepared.values.shape
    return (
        f"{n_items:,} of {len(prepared.input_ids):,} {prepared.items} are ready to be clustered, "
        f"on {n_features:,} values each. The design is **{design_line(study.inputs.design)}**."
    )
