"""The groups that all clusterings keep together."""

import streamlit as st

from clustagree_core.interpret.robust_clusters import robust_clusters
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.study import Study
from clustagree_core.present.figures.profiles import robust_profiles
from clustagree_core.present.robust_clusters import (
    robust_items,
    robust_legend,
    robust_profiles_legend,
    robust_sentence,
    robust_table,
    share_choices,
)
from pages.shared.downloads import up_to_date
from pages.shared.navigation import link
from pages.shared.tables import download_table, share_column, show_table
from pages.shared.widgets import chart, choice


def show_robust_clusters(study: Study, analysis: Analysis) -> None:
    if not analysis.compared:
        st.info("Nothing is compared with the reference yet.")
        link("methods", "Add a method")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(shares := share_choices(analysis)) > 1:
            choice(study, "share", shares)
        download_table("Members (CSV)", up_to_date(analysis, robust_items), "robust.csv")
    st.markdown(f"**{robust_sentence(analysis)}**")
    show_table(
        up_to_date(analysis, robust_table),
        "robust_summary.csv",
        {"Stability": share_column()},
        legend=robust_legend(analysis),
    )
    if robust_clusters(analysis).clusters:
        chart(robust_profiles(analysis), "robust profiles")
        st.caption(robust_profiles_legend(analysis))
