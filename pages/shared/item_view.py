"""Genes or samples in detail: one, or several together."""

import streamlit as st

from clustagree_core._support.arrays import Ints
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present import lists
from clustagree_core.present.figures.consensus import together_map
from clustagree_core.present.figures.heatmaps import items_heatmap
from clustagree_core.present.figures.histograms import local_histogram
from clustagree_core.present.figures.profiles import item_likeness, item_profile, list_profiles
from clustagree_core.present.item import (
    companion_legend,
    companion_table,
    flag_reasons,
    item_sentence,
    item_title,
)
from pages.shared.downloads import up_to_date
from pages.shared.tables import show_table
from pages.shared.text import bullets, literal
from pages.shared.widgets import chart

HEIGHT = 290


def show_list(analysis: Analysis, items: Ints) -> None:
    st.subheader("Together", anchor=False)
    st.markdown(literal(lists.list_sentence(analysis, items)))
    draw = list_profiles if analysis.prepared.items == "genes" else items_heatmap
    chart(draw(analysis, lists.drawn_items(analysis, items)), "list profiles")
    shown = lists.list_consensus(analysis, items)
    chart(together_map(analysis, shown, height=380), "list consensus")
    st.caption(lists.list_legend(analysis, items))


def show_item(analysis: Analysis, item: int) -> None:
    st.subheader(literal(item_title(analysis, item)), anchor=False)
    st.markdown(literal(item_sentence(analysis, item)))
    groups = analysis.on_equal_items()
    judged = [names for names in groups if analysis.compared[names[0]].labels[item] >= 0]
    for position, names in enumerate(judged or [[]]):
        chart(local_histogram(analysis, item, names), f"local {position}", height=HEIGHT)
    st.caption(
        "How well it keeps its companions in the runs. A comparison to the left of the "
        "threshold flags it."
    )
    bullets(flag_reasons(analysis, item), quiet=True)
    if analysis.prepared.items == "samples":
        chart(item_likeness(analysis, item), "item likeness", height=HEIGHT)
        st.caption("Filled: the cluster that it was given. A close second means it is ambiguous.")
    else:
        chart(item_profile(analysis, item), "item profile", height=HEIGHT)
        st.caption(
            "Its own profile, and the mean of the cluster that each method gave it. The band "
            "holds 80% of its reference cluster."
        )
    with st.expander("Its closest companions"):
        percentages = st.column_config.NumberColumn(format="percent", step=0.01)
        show_table(
            up_to_date(analysis, lambda result: companion_table(result, item).round(2)),
            "companions.csv",
            {"Together": percentages},
            legend=companion_legend(analysis),
        )
