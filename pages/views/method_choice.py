"""The reference, what is compared with it, and the clusters that each finds."""

from functools import partial

import streamlit as st

from clustagree_core.agreement.measures import WEIGHT_SCHEMES
from clustagree_core.methods import METHODS, MethodSpec
from clustagree_core.pipeline.estimates import seconds_left
from clustagree_core.pipeline.study import Study
from clustagree_core.present.figures.profiles import cluster_profiles
from clustagree_core.present.setup import first_look, plan_sentence
from clustagree_core.progress import describe_duration
from pages.shared import choosing, session
from pages.shared.steps import clustered
from pages.shared.text import literal
from pages.shared.widgets import chart, remembered, setting


def show_method_choice(study: Study) -> None:
    reference, compared, classes = st.columns(3, gap="medium")
    with reference:
        choosing.reference_control(study)
        choosing.k_control(study)
    with compared:
        choosing.compared_control(study)
    with classes:
        choosing.labels_control(study)

    st.markdown(f"**{literal(plan_sentence(study))}**")
    with st.expander("Expert settings"):
        _expert_settings(study)
    if quick := first_look(study):
        st.warning(
            f"With {literal(study.reference_choice.title)} as the reference, {study.wanted_runs:,} "
            f"runs take **{describe_duration(seconds_left(study))}**. The next page offers a first "
            f"look with {quick.wanted_runs:,}, in {describe_duration(seconds_left(quick))}. Only "
            "the reference is repeated, so a slow method costs little as a comparison.",
            icon=":material/schedule:",
        )
    if clustered(study):
        _show_profiles(study)


def _expert_settings(study: Study) -> None:
    workspace, methods = session.workspace(), study.compared_methods

    def replace_method(position: int, method: MethodSpec) -> None:
        workspace.change(compare=(*methods[:position], method, *methods[position + 1 :]))

    def add_copy() -> None:
        method, st.session_state["second copy"] = st.session_state["second copy"], None
        if method:
            workspace.change(compare=(*methods, method))

    if study.reference_choice.method.parameters:
        st.markdown(f"**Reference: {study.reference_choice.method.title}**")
        change_reference = lambda method: workspace.change(reference=method)  # noqa: E731
        choosing.method_settings(
            study.settings.reference, "reference", change_reference, own_k=False
        )
    for position, method in enumerate(methods):
        st.markdown(f"**Compared: {literal(choosing.title_of(method))}**")
        apply = partial(replace_method, position)
        choosing.method_settings(method, f"compared {position}", apply, own_k=True)
    st.selectbox(
        "Add a second copy of a method, to give it other settings",
        list(METHODS),
        index=None,
        format_func=choosing.title_of,
        key="second copy",
        on_change=session.attempt,
        args=(add_copy,),
        width=420,
    )
    schemes = list(dict.fromkeys([*WEIGHT_SCHEMES, study.settings.weights]))
    setting(study, "weights", options=schemes, accept_new_options=True, width=300)


def _show_profiles(study: Study) -> None:
    others, failed = study.compared
    for name, reason in failed.items():
        st.warning(literal(f"{name} cannot be compared. {reason}"))
    options = [study.reference, *others.values()]
    shown = remembered(
        st.pills,
        "Clustering",
        options=range(len(options)),
        default=0,
        required=True,
        format_func=[literal(option.title) for option in options].__getitem__,
        label_visibility="collapsed",
    )
    chart(cluster_profiles(study.prepared, options[shown or 0]), "profiles")
    st.caption(
        f"Each panel is a cluster, with its number of {study.prepared.items}. The line is their "
        "mean, and the band holds 80% of them."
    )
