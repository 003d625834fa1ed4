"""The controls that narrow the list of items."""

from typing import Any

import streamlit as st

from clustagree_core.interpret.members import STATUS_ORDER
from clustagree_core.interpret.screen import Screen
from clustagree_core.pipeline.analysis import Analysis
from pages.shared.widgets import remembered

# Each control's key is its field of `Screen`.
_CLEARED: dict[str, Any] = {
    "text": "",
    "pasted": "",
    "statuses": [],
    "clusters": [],
    "moved_only": False,
    "min_amplitude": 0.0,
    "passes": None,
    "fails": None,
}


def screen_controls(analysis: Analysis) -> Screen:
    chosen: dict[str, Any] = {}

    def ask(field: str, widget: Any, label: str, **options: Any) -> None:
        chosen[field] = remembered(widget, label, key=field, **options)

    items, reference, unlabelled = (
        analysis.prepared.items,
        analysis.reference,
        {"label_visibility": "collapsed"},
    )
    ask("text", st.text_input, "Search", placeholder="Search names", width=170, **unlabelled)
    with st.popover("Paste a list", icon=":material/content_paste:"), st.form("list", border=False):
        ask("pasted", st.text_area, f"Names of {items}", height=160, width=320)
        st.form_submit_button("Show them together")
    ask("statuses", st.pills, "Status", options=STATUS_ORDER, selection_mode="multi", **unlabelled)
    with st.popover("More filters", icon=":material/filter_list:"):
        ask(
            "clusters",
            st.multiselect,
            "Clusters",
            options=reference.clusters,
            format_func=reference.name_of,
        )
        ask("moved_only", st.checkbox, "Moved by any comparison")
        if items == "genes":
            ask(
                "min_amplitude",
                st.number_input,
                "Amplitude of at least (log2)",
                min_value=0.0,
                step=0.5,
            )
        st.caption("The paper's rule: passes with one method, and fails with another.")
        for field, label in {"passes": "Passes with", "fails": "Fails with"}.items():
            ask(
                field,
                st.selectbox,
                label,
                options=list(analysis.compared),
                index=None,
                format_func=analysis.titles.__getitem__,
                placeholder="Any",
            )
    return Screen(**chosen)


def clear_filters() -> None:
    st.session_state.update(_CLEARED)
