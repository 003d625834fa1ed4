import streamlit as st

from clustagree_core.errors import InputError
from clustagree_core.present.figures.samples import (
    block_components,
    sample_components,
    sample_correlations,
)
from clustagree_core.present.setup import split_notes
from clustagree_core.read.design.design_frame import design_frame
from clustagree_core.read.grids.source import Source
from clustagree_core.server.workspace import problem_with
from pages.shared import session
from pages.shared.navigation import enter_page, next_step
from pages.shared.preparing import block_control
from pages.shared.steps import require_data
from pages.shared.text import literal
from pages.shared.widgets import action_button, chart, download_table, panel, upload

EDITORS = "sheet editors"
GUESSED = "Conditions, times and replicates were guessed from the names. Correct them below."

enter_page()
st.title("Sample sheet")
study, workspace = require_data(), session.workspace()
inputs = study.inputs
answer, pictures = st.container(), st.container()


def fresh_editor() -> None:
    """One that has forgotten its edits."""
    st.session_state[EDITORS] += 1


def use_file(source: Source | None) -> None:
    workspace.attach("samples", source)
    fresh_editor()


def apply_edits() -> None:
    try:
        workspace.edit_sheet(st.session_state[editor]["edited_rows"])
    except InputError:
        fresh_editor()
        raise


editor = f"sheet {inputs.table.key} {st.session_state.setdefault(EDITORS, 0)}"
sheet, controls = st.columns([3, 2], gap="large")
sheet.data_editor(
    design_frame(inputs.design),
    key=editor,
    hide_index=True,
    disabled=["sample"],
    height=min(350, 38 + 35 * len(inputs.table.columns)),
    on_change=session.attempt,
    args=(apply_edits,),
)
with controls:
    st.caption(
        "Samples with the same condition and time are replicates. Untick a sample to leave it out."
    )
    block_control(study)
    panel(study, "design")
    upload("Sample sheet: a row for each sample, its name first", "sample sheet", use_file)
    with st.container(horizontal=True):
        download_table("This sheet", design_frame(inputs.design), "samples.csv")
        if inputs.samples:
            action_button("Guess from the names", lambda: use_file(None))

with answer:
    if problem := problem_with(study):
        st.error(literal(problem))
    quality = study.sample_quality
    (st.warning if quality.odd_samples else st.success)(literal(quality.sentence))
    cautions, source = split_notes(inputs.design_source.notes)
    for caution in cautions:
        st.warning(literal(caution))
    st.caption(literal(" ".join(source or ([] if inputs.samples else [GUESSED]))))
    if not problem:
        next_step("choose_k", "Choose the number of clusters")
components, correlations = pictures.columns(2)
with components:
    chart(sample_components(quality), "sample components")
    st.caption("Each point is a sample. Any replicates should lie together.")
with correlations:
    chart(sample_correlations(quality), "sample correlations")
    st.caption(
        "The correlation of each pair of samples. Unlike conditions are dark, as they should be; a "
        "failed sample is dark even against its own replicates."
    )
if quality.adjusted is not None:
    st.subheader("With and without the blocks", anchor=False)
    block = st.selectbox("Colour by", list(quality.blocks), width=260)
    chart(block_components(quality, block), "block components")
