"""Trying many numbers of clusters, or many values of another setting."""

from functools import partial
from typing import Any

import streamlit as st

from clustagree_core.pipeline.study import Study
from clustagree_core.present.figures.sweep import sweep_panels
from clustagree_core.studies.sweep import Sweep, sweep, sweep_key, sweep_seconds
from clustagree_core.studies.trials import default_values, largest_k, sweepable
from pages.shared import session, waiting
from pages.shared.choosing import k_control
from pages.shared.tables import show_table
from pages.shared.text import literal
from pages.shared.widgets import action_button, chart, remembered


def show_choose_k(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        k_control(study, width=190)
        adopt = st.container(width=130)
        adopt.space("small")  # keeps the place of the button
        setting, values = _range_controls(study)
    result = waiting.computed(
        "sweep",
        sweep_key(study, setting, values),
        partial(sweep, study, setting=setting, values=values),
        sweep_seconds(study, setting, values),
        "Compare numbers of clusters" if setting == "k" else "Compare these values",
    )
    if result is None:
        return
    if (k := result.suggestion) and k != 1:
        with adopt:
            use = partial(session.workspace().change, k=k)
            action_button(f"Use K = {k}", use, disabled=k == study.settings.k)
    _show_sweep(result, setting)


def _range_controls(study: Study) -> tuple[str, list[Any]]:
    parameters = sweepable(study.reference_choice).values()
    titles = {"k": "Number of clusters (K)"} | {each.name: each.title for each in parameters}
    setting = remembered(
        st.selectbox,
        "Setting to vary",
        key=f"swept {study.reference_choice.method.name}",
        options=list(titles),
        format_func=titles.__getitem__,
        width=230,
        help="The settings of the reference method.",
    )
    values: list[Any] = default_values(study, setting)
    if setting != "k":
        chosen = remembered(
            st.multiselect,
            "Values to try",
            key=f"values of {setting} {values}",
            options=values,
            default=values,
            accept_new_options=True,
            width=420,
        )
        return setting, chosen or values
    if largest_k(study) > 2:
        largest = remembered(
            st.number_input,
            "Largest K",
            key=f"largest K {study.prepared.key}",
            min_value=2,
            max_value=largest_k(study),
            value=values[-1],
            width=150,
        )
        values = list(range(1, largest + 1))
    return setting, values


def _show_sweep(result: Sweep, setting: str) -> None:
    first, *rest = result.sentences
    if result.suggestion == 1:
        st.warning(f"**{first}**")
    elif setting == "k" and not result.suggestion:
        st.info(
            f"**{first}** That is common. Take as many as you expect or can interpret: the results "
            "will show which of them hold."
        )
    else:
        st.success(f"**{first}**")
    st.caption(literal(" ".join(rest)))
    chart(sweep_panels(result), "sweep")
    marked = ["The dashed line is the suggestion."] if result.suggestion else []
    st.caption(" ".join([*marked, *result.notes]))
    with st.expander("The numbers"):
        show_table(result.table, "choose_k.csv")
