"""Whether the verdict holds with another reference or noise level."""

from functools import partial

import streamlit as st

from clustagree_core.pipeline.estimates import seconds_left
from clustagree_core.pipeline.study import Study
from clustagree_core.present.figures.studies import noise_curves, verdict_matrix
from clustagree_core.studies import robustness
from pages.shared.choosing import title_of
from pages.shared.navigation import link
from pages.shared.tables import download_table
from pages.shared.text import literal
from pages.shared.waiting import computed
from pages.shared.widgets import chart, remembered

PAIRS, NOISE = "Another reference", "Another noise level"


def show_robustness(study: Study) -> None:
    study = robustness.with_few_runs(study)
    controls, answer = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    question = "Would the verdict change with…"
    view = remembered(
        controls.segmented_control, question, options=[PAIRS, NOISE], default=PAIRS, required=True
    )

    if view == NOISE:
        variants, work = (
            robustness.at_each_noise_level(study),
            partial(robustness.noise_sweep, study),
        )
        draw, legend = (
            noise_curves,
            "More noise lowers the threshold. A cross marks a level at which a clustering does not "
            "agree, and an open mark a close call.",
        )
    else:
        if len(methods := robustness.all_methods(study)) < 2:
            st.info("This needs at least two methods.")
            link("methods", "Add a method")
            return
        references = remembered(
            controls.popover("Choose the references").multiselect,
            "Methods to take as the reference in turn",
            key=f"references among {methods}",
            options=methods,
            default=robustness.quick_references(study),
            format_func=title_of,
            placeholder="All",
            wrap=True,
            width=420,
        )
        variants = robustness.as_each_reference(study, references)
        work = partial(robustness.all_pairs, study, references=references)
        draw, legend = (
            verdict_matrix,
            "Each row has its own threshold, so a stable method can reject one that accepts it.",
        )

    key, estimate = " ".join(v.key for v in variants), sum(seconds_left(v) for v in variants)
    if findings := computed(f"robustness {view}", key, work, estimate, "Find out"):
        if findings.sentences:
            answer.info("  \n".join(map(literal, findings.sentences)))
        if len(findings.table):
            chart(draw(findings.table), "robustness")
            st.caption(f"{legend} {findings.basis}")
            download_table("Table (CSV)", findings.table, "robustness.csv")
