"""The conditions, times and replicates, and whether the samples bear them out."""

import streamlit as st

from clustagree_core.errors import InputError
from clustagree_core.pipeline.study import Study
from clustagree_core.prepare.quality import SampleQuality
from clustagree_core.present.figures.samples import (
    block_components,
    sample_components,
    sample_correlations,
)
from clustagree_core.present.setup import split_notes
from clustagree_core.read.design.design_frame import design_frame
from clustagree_core.read.grids.source import Source
from pages.shared import session
from pages.shared.preparing import block_control
from pages.shared.tables import download_table
from pages.shared.text import literal
from pages.shared.widgets import action_button, chart, panel, remembered, upload

EDITORS = "sheet editors"
GUESSED = "Conditions, times and replicates were guessed from the names. Correct them here."


def show_sample_sheet(study: Study, problem: str | None) -> None:
    inputs, quality = study.inputs, study.sample_quality
    sheet, beside = st.columns([3, 2], gap="large")
    with sheet:
        _editor(study)
        _controls(study)
    with beside:
        with st.container(gap="xsmall"):
            if problem:
                st.error(literal(problem))
            (st.warning if quality.odd_samples else st.success)(literal(quality.sentence))
            cautions, source = split_notes(inputs.design_source.notes)
            for caution in cautions:
                st.warning(literal(caution))
            st.caption(literal(" ".join(source or ([] if inputs.samples else [GUESSED]))))
        chart(sample_components(quality), "sample components", height=340)
        st.caption("Each point is a sample. Any replicates should lie together.")
    _show_checks(quality)


def _editor(study: Study) -> None:
    inputs = study.inputs
    key = f"sheet {inputs.table.key} {st.session_state.setdefault(EDITORS, 0)}"

    def apply_edits() -> None:
        try:
            session.workspace().edit_sheet(st.session_state[key]["edited_rows"])
        except InputError:
            _forget_edits()
            raise

    st.data_editor(
        design_frame(inputs.design),
        key=key,
        hide_index=True,
        disabled=["sample"],
        height=min(350, 38 + 35 * len(inputs.table.columns)),
        on_change=session.attempt,
        args=(apply_edits,),
    )
    st.caption(
        "Samples with the same condition and time are replicates. Untick a sample to leave it out."
    )


def _controls(study: Study) -> None:
    workspace = session.workspace()
    with st.container(horizontal=True):
        download_table(
            "This sheet",
            lambda: design_frame((workspace.study or study).inputs.design),
            "samples.csv",
        )
        if study.inputs.samples:
            action_button("Guess from the names", lambda: _use_file(None))
    upload("Sample sheet: a row for each sample, its name first", "sample sheet", _use_file)
    block_control(study)
    panel(study, "design")


def _show_checks(quality: SampleQuality) -> None:
    chart(sample_correlations(quality), "sample correlations")
    st.caption(
        "The correlation of each pair of samples. Unlike conditions are dark, as they should be; a "
        "failed sample is dark even against its own replicates."
    )
    if quality.adjusted is not None:
        st.subheader("With and without the blocks", anchor=False)
        block = remembered(
            st.selectbox, "Colour by", key="block colour", options=list(quality.blocks), width=260
        )
        chart(block_components(quality, block), "block components")


def _use_file(source: Source | None) -> None:
    session.workspace().attach("samples", source)
    _forget_edits()


def _forget_edits() -> None:
    st.session_state[EDITORS] += 1
