"""One gene or sample in detail."""

import streamlit as st

from clustagree_core.figures.histograms import local_histogram
from clustagree_core.figures.profiles import item_likeness, item_profile
from clustagree_core.result import Analysis
from pages.shared.text import literal
from pages.shared.widgets import chart


def show_item(analysis: Analysis, item: int) -> None:
    st.subheader(literal(analysis.prepared.ids[item]), anchor=False)
    histogram, profile = st.columns(2)
    with histogram:
        groups = analysis.on_equal_items()
        judged = [names for names in groups if analysis.compared[names[0]].labels[item] >= 0]
        for position, names in enumerate(judged or [[]]):
            chart(local_histogram(analysis, item, names), f"local {position}")
        st.caption(
            "How well it keeps its companions in the noisy copies. A comparison to the left of the "
            "threshold flags it."
        )
    with profile:
        if analysis.prepared.items == "samples":
            chart(item_likeness(analysis, item), "item likeness")
            st.caption(
                "Filled: the cluster that it was given. A close second means it is ambiguous."
            )
        else:
            chart(item_profile(analysis, item), "item profile")
            st.caption(
                "Its own profile, and the mean of the cluster that each method gave it. The band "
                "holds 80% of its reference cluster."
            )
