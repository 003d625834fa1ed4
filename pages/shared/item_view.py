"""Genes or samples in detail: one, several together, or a table of them."""

import streamlit as st

from clustagree_core._support.arrays import Ints
from clustagree_core._support.hashing import fingerprint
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
from clustagree_core.present.phrases import count_of
from clustagree_core.present.tables import item_table
from pages.shared.text import bullets, literal
from pages.shared.widgets import chart, fitted_columns

LISTED = 500
ROWS_SHOWN, ROW_HEIGHT = 24, 28
HEIGHT = 290


def pick_item(analysis: Analysis, items: Ints, key: str) -> int | None:
    """List the first of these items, and return the one that is ticked."""
    listed = items[:LISTED]
    table = item_table(analysis, listed).round({"Stability": 2})  # Streamlit would round down
    rows = st.dataframe(
        table,
        hide_index=True,
        row_height=ROW_HEIGHT,
        height="content" if len(listed) <= ROWS_SHOWN else (ROWS_SHOWN + 1) * ROW_HEIGHT,
        key=f"{key} {fingerprint(listed)}",  # a new list starts unselected
        on_select="rerun",
        selection_mode="single-row",
        column_config=fitted_columns(table)
        | {
            "Cluster": st.column_config.Column(width=110 if analysis.settings.names else 62),
            "Stability": st.column_config.NumberColumn(
                format="percent",
                step=0.01,
                help="The share of runs in which it stays with most of its cluster.",
            ),
            "Amplitude": st.column_config.NumberColumn(format="%.2f", help="Its range, in log2."),
            "Mean agreement": st.column_config.NumberColumn(
                format="%.3f", help="Its local agreement, averaged over the runs."
            ),
        },
    ).selection.rows
    count = count_of(analysis, len(items))
    shown = f"The first {LISTED} of {count}" if len(items) > LISTED else count
    st.caption(f"{shown}, most doubtful first. Tick one to see it.")
    return int(listed[rows[0]]) if rows else None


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
        table = companion_table(analysis, item).round(2)
        st.dataframe(table, hide_index=True, column_config={"Together": percentages})
        st.caption(companion_legend(analysis))
