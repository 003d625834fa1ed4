"""The list of genes or samples, with one of them in detail."""

import streamlit as st

from clustagree_core.interpret.listed import find_listed
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present import sentences
from clustagree_core.present.lists import found_sentence
from clustagree_core.present.screens import active_filters, count_line, fruitless_search
from pages.shared.downloads import up_to_date
from pages.shared.item_list import list_items, opened_item
from pages.shared.item_view import show_item, show_list
from pages.shared.screening import clear_filters, screen_controls
from pages.shared.tables import download_table
from pages.shared.text import literal
from pages.shared.widgets import glossary, remembered


def show_flagged_items(analysis: Analysis) -> None:
    items = analysis.prepared.items
    with st.container(horizontal=True, vertical_alignment="center"):
        screen = screen_controls(analysis)
        glossary(sentences.status_meanings(items))
        in_full = remembered(st.toggle, "All columns")
    chosen = screen.select(analysis)
    listing, detail = (
        (st.container(), st.container()) if in_full else st.columns([5, 4], gap="medium")
    )
    with listing:
        bar = st.container(horizontal=True, gap="xsmall")
        bar.caption(literal(count_line(analysis, screen, len(chosen))), width="stretch")
        unfiltered = not active_filters(analysis, screen)
        bar.button("Clear filters", on_click=clear_filters, disabled=unfiltered, size="small")
        with st.container():
            if screen.text.strip() and not len(chosen):
                st.markdown(literal(fruitless_search(analysis, screen.text)))
            if screen.pasted.strip():
                st.markdown(literal(found_sentence(analysis, find_listed(analysis, screen.pasted))))
        clicked = list_items(analysis, screen.select, "selected", bar=bar, in_full=in_full)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Click a name to open it, or a heading to sort.", width="stretch")
            everything = up_to_date(analysis, lambda result: result.items)
            download_table(f"All {items}, in full", everything, "items.csv", size="small")
    with detail:
        if clicked is None and screen.pasted.strip() and len(chosen) > 1:
            show_list(analysis, chosen)
        elif len(chosen):
            show_item(analysis, opened_item(analysis, chosen))
