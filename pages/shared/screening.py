"""The controls that narrow the list of items."""

import streamlit as st

from clustagree_core.interpret.members import STATUS_ORDER
from clustagree_core.interpret.screen import Screen
from clustagree_core.pipeline.analysis import Analysis

_PASTED = "pasted list"


def screen_controls(analysis: Analysis) -> Screen:
    text = st.text_input("Search", placeholder="Name or annotation", width=200)
    pasted = _list_control(analysis.prepared.items)
    statuses = st.pills("Status", STATUS_ORDER, selection_mode="multi")
    with st.popover("More filters", icon=":material/filter_list:"):
        reference = analysis.reference
        clusters = st.multiselect("Clusters", reference.clusters, format_func=reference.name_of)
        moved_only = st.checkbox("Moved by any comparison")
        least = 0.0
        if analysis.prepared.items == "genes":
            least = st.number_input("Amplitude of at least (log2)", 0.0, step=0.5)
        st.caption("The paper's rule: passes with one method, and fails with another.")
        passes, fails = (
            st.selectbox(
                label,
                list(analysis.compared),
                index=None,
                format_func=analysis.titles.__getitem__,
                placeholder="Any",
            )
            for label in ("Passes with", "Fails with")
        )
    return Screen(
        text=text,
        pasted=pasted,
        statuses=statuses,
        clusters=clusters,
        passes=passes,
        fails=fails,
        moved_only=moved_only,
        min_amplitude=least,
    )


def _list_control(items: str) -> str:
    with st.popover("Paste a list", icon=":material/content_paste:"), st.form("list", border=False):
        pasted = st.text_area(
            f"Names of {items}", key=_PASTED, persist_state="session", height=160, width=320
        )
        st.form_submit_button("Show them together")
    return pasted


def forget_list() -> None:
    st.session_state[_PASTED] = ""
