"""The controls that narrow the list of items."""

import streamlit as st

from clustagree_core.judge.verdict import BORDERLINE, CORE, UNSTABLE
from clustagree_core.result import Analysis
from clustagree_core.screening import Screen


def screen_controls(analysis: Analysis) -> Screen:
    text = st.text_input("Search", placeholder="Name or annotation", width=200)
    statuses = st.pills("Status", [CORE, BORDERLINE, UNSTABLE], selection_mode="multi")
    with st.popover("More filters", icon=":material/filter_list:"):
        reference = analysis.reference
        clusters = st.multiselect("Clusters", reference.clusters, format_func=reference.name_of)
        moved_only = st.checkbox("Moved by any comparison")
        st.caption("The paper's rule: passes with one method, and fails with another.")
        passes, fails = (
            st.selectbox(
                label,
                list(analysis.compared),
                index=None,
                format_func=lambda name: analysis.compared[name].title,
                placeholder="Any",
            )
            for label in ("Passes with", "Fails with")
        )
    return Screen(
        text=text,
        statuses=statuses,
        clusters=clusters,
        passes=passes,
        fails=fails,
        moved_only=moved_only,
    )
