"""Genes or samples in detail: one, several together, or a table of them."""

from typing import Any

import streamlit as st

from clustagree_core.arrays import Ints
from clustagree_core.explain import lists
from clustagree_core.explain.common import count_of
from clustagree_core.explain.item import (
    companion_legend,
    companion_table,
    flag_reasons,
    item_sentence,
)
from clustagree_core.explain.tables import item_table
from clustagree_core.figures.consensus import together_map
from clustagree_core.figures.heatmaps import items_heatmap
from clustagree_core.figures.histograms import local_histogram
from clustagree_core.figures.profiles import item_likeness, item_profile, list_profiles
from clustagree_core.hashing import fingerprint
from clustagree_core.result import Analysis
from pages.shared.text import bullets, literal
from pages.shared.widgets import chart

LISTED = 500
HEIGHT = 320


def share_column(help: str | None = None) -> Any:
    return st.column_config.ProgressColumn(
        min_value=0, max_value=1, format="percent", step=0.01, help=help
    )


def pick_item(analysis: Analysis, items: Ints, key: str) -> int | None:
    """List the first of these items, and return the one that is ticked."""
    listed = items[:LISTED]
    rows = st.dataframe(
        item_table(analysis, listed),
        hide_index=True,
        height=min(250, 38 + 35 * max(1, len(listed))),
        key=f"{key} {fingerprint(listed)}",  # a new list starts unselected
        on_select="rerun",
        selection_mode="single-row",
        column_config={
            "Stability": share_column(
                "The share of noisy copies in which it stays with most of its cluster."
            ),
            "Mean agreement": st.column_config.NumberColumn(
                format="%.3f", help="Its local agreement, averaged over the noisy copies."
            ),
        },
    ).selection.rows
    return int(listed[rows[0]]) if rows else None


def listed_phrase(analysis: Analysis, items: Ints) -> str:
    count = count_of(analysis, len(items))
    return f"The first {LISTED} of {count}" if len(items) > LISTED else count


def show_list(analysis: Analysis, items: Ints) -> None:
    st.subheader("Together", anchor=False)
    st.markdown(literal(lists.list_sentence(analysis, items)))
    expression, together = st.columns(2)
    with expression:
        draw = list_profiles if analysis.prepared.items == "genes" else items_heatmap
        chart(draw(analysis, lists.drawn_items(analysis, items)), "list profiles")
    with together:
        shown = lists.list_consensus(analysis, items)
        chart(together_map(analysis, shown, height=380), "list consensus")
    st.caption(lists.list_legend(analysis, items))


def show_item(analysis: Analysis, item: int) -> None:
    st.subheader(literal(analysis.prepared.ids[item]), anchor=False)
    st.markdown(f"**{literal(item_sentence(analysis, item))}**")
    bullets(flag_reasons(analysis, item))
    histogram, profile = st.columns(2)
    with st.expander("Its closest companions"):
        percentages = st.column_config.NumberColumn(format="percent", step=0.01)
        table, config = companion_table(analysis, item), {"Together": percentages}
        st.dataframe(table, hide_index=True, column_config=config, width="content")
        st.caption(companion_legend(analysis))
    with histogram:
        groups = analysis.on_equal_items()
        judged = [names for names in groups if analysis.compared[names[0]].labels[item] >= 0]
        for position, names in enumerate(judged or [[]]):
            chart(local_histogram(analysis, item, names), f"local {position}", height=HEIGHT)
        st.caption(
            "How well it keeps its companions in the noisy copies. A comparison to the left of the "
            "threshold flags it."
        )
    with profile:
        if analysis.prepared.items == "samples":
            chart(item_likeness(analysis, item), "item likeness", height=HEIGHT)
            st.caption(
                "Filled: the cluster that it was given. A close second means it is ambiguous."
            )
        else:
            chart(item_profile(analysis, item), "item profile", height=HEIGHT)
            st.caption(
                "Its own profile, and the mean of the cluster that each method gave it. The band "
                "holds 80% of its reference cluster."
            )
