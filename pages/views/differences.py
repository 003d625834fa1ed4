"""Where a comparison parts from the reference."""

from functools import partial

import streamlit as st

from clustagree_core.interpret.screen import placed_differently
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present import differences, sentences
from clustagree_core.present.figures.flows import flow_diagram
from clustagree_core.present.tables import cross_table
from pages.shared.downloads import up_to_date
from pages.shared.item_list import list_items, opened_item
from pages.shared.item_view import show_item
from pages.shared.navigation import link
from pages.shared.tables import show_table
from pages.shared.text import bullets, literal
from pages.shared.widgets import chart, remembered, switch

TOLD_FIRST = 4


def show_differences(analysis: Analysis) -> None:
    if not analysis.compared:
        st.info("Nothing is compared with the reference yet.")
        link("methods", "Add a method")
        return
    apart = f"{analysis.prepared.items.capitalize()} placed differently"
    with st.container(horizontal=True, vertical_alignment="center"):
        name = remembered(
            st.selectbox,
            "Compared with the reference",
            options=list(analysis.compared),
            format_func=analysis.titles.__getitem__,
            width=280,
            label_visibility="collapsed",
        )
        detail = switch("difference", ["Splits and merges", "Cross-table", apart])
    st.markdown(f"**{literal(sentences.verdict_sentence(analysis, name))}**")
    if detail == "Cross-table":
        show_table(up_to_date(analysis, cross_table, name), "cross_table.csv", width="content")
    elif detail == apart:
        _show_placed_differently(analysis, name)
    else:
        _show_flows(analysis, name)


def _show_flows(analysis: Analysis, name: str) -> None:
    diagram, words = st.columns([3, 2], gap="large")
    with diagram:
        chart(flow_diagram(analysis, name), "flows")
        st.caption(literal(differences.flow_legend(analysis)))
    with words:
        told = differences.split_sentences(analysis, name)
        bullets(told[:TOLD_FIRST])
        if rest := told[TOLD_FIRST:]:
            with st.expander(f"{len(rest)} more"):
                bullets(rest)


def _show_placed_differently(analysis: Analysis, name: str) -> None:
    listing, beside = st.columns([5, 4], gap="medium")
    with listing:
        list_items(analysis, partial(placed_differently, name=name), "placed_differently")
    if len(items := placed_differently(analysis, name)):
        with beside:
            show_item(analysis, opened_item(analysis, items))
