import streamlit as st

from clustagree_core.export.tables import to_csv
from clustagree_core.interpret.robust_clusters import robust_clusters
from clustagree_core.interpret.screen import placed_differently
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.study import Study
from clustagree_core.prepare.gene_tests import CONDITION, INTERACTION
from clustagree_core.present import conditions, differences, sentences
from clustagree_core.present.figures.flows import flow_diagram
from clustagree_core.present.figures.profiles import robust_profiles
from clustagree_core.present.robust_clusters import (
    robust_items,
    robust_legend,
    robust_profiles_legend,
    robust_sentence,
    robust_table,
    share_choices,
)
from clustagree_core.present.tables import cross_table
from pages.shared.item_view import LISTED, pick_item, show_item
from pages.shared.navigation import enter_page, link, next_step
from pages.shared.steps import require_analysis
from pages.shared.text import bullets, literal
from pages.shared.widgets import chart, choice, download, share_column

TOLD_FIRST = 4


def show_comparison(analysis: Analysis, name: str) -> None:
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
    apart = f"{analysis.prepared.items.capitalize()} placed differently"
    detail = st.segmented_control(
        "Detail",
        ["Cross-table", apart],
        default="Cross-table",
        required=True,
        label_visibility="collapsed",
    )
    if detail != apart:
        st.dataframe(cross_table(analysis, name), hide_index=True, row_height=28, width="content")
        return
    items = placed_differently(analysis, name)
    listing, beside = st.columns([5, 4], gap="medium")
    with listing:
        ticked = pick_item(analysis, items, "apart")
    if len(items):
        with beside:
            show_item(analysis, int(items[0]) if ticked is None else ticked)


def show_robust(study: Study, analysis: Analysis) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(shares := share_choices(analysis)) > 1:
            choice(study, "share", shares)
        download("Members (CSV)", lambda: to_csv(robust_items(analysis)), "robust.csv")
    st.dataframe(
        robust_table(analysis),
        hide_index=True,
        row_height=28,
        column_config={"Stability": share_column()},
    )
    st.caption(robust_legend(analysis))
    if robust_clusters(analysis).clusters:
        chart(robust_profiles(analysis), "robust profiles")
        st.caption(robust_profiles_legend(analysis))


def show_conditions(analysis: Analysis) -> None:
    rates = dict.fromkeys((CONDITION, INTERACTION), st.column_config.NumberColumn(format="%.1e"))
    differing = conditions.differing_genes(analysis).head(LISTED)
    st.dataframe(differing, hide_index=True, row_height=28, column_config=rates)
    st.caption(literal(conditions.conditions_legend(analysis)))
    download(
        "All genes (CSV)", lambda: to_csv(conditions.conditions_table(analysis)), "conditions.csv"
    )


enter_page()
st.title("Differences")
study, analysis = require_analysis()
if not analysis.compared:
    st.info("Nothing is compared with the reference yet.")
    link("methods", "Add a method")
    st.stop()

answer, between_conditions = st.empty(), conditions.conditions_sentence(analysis)
with st.container(horizontal=True, vertical_alignment="bottom"):
    view = st.segmented_control(
        "View",
        ["Splits and merges", "Robust clusters", *["Conditions"] * bool(between_conditions)],
        default="Splits and merges",
        required=True,
        label_visibility="collapsed",
    )
    name = view == "Splits and merges" and st.selectbox(
        "Compared with the reference",
        list(analysis.compared),
        format_func=analysis.titles.__getitem__,
        width=280,
        label_visibility="collapsed",
    )
if name:
    answer.markdown(f"**{literal(sentences.verdict_sentence(analysis, name))}**")
    show_comparison(analysis, name)
elif view == "Conditions":
    answer.markdown(f"**{literal(between_conditions)}**")
    show_conditions(analysis)
else:
    answer.markdown(f"**{robust_sentence(analysis)}**")
    show_robust(study, analysis)

if analysis.prepared.items == "genes":
    next_step("function", "See what the clusters do")
else:
    next_step("export", "Export the results")
