"""The genes whose course differs between conditions."""

import streamlit as st

from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.prepare.gene_tests import CONDITION, INTERACTION
from clustagree_core.present import conditions
from pages.shared.downloads import up_to_date
from pages.shared.tables import download_table, show_table
from pages.shared.text import literal


def show_conditions(analysis: Analysis) -> None:
    st.markdown(f"**{literal(conditions.conditions_sentence(analysis))}**")
    show_table(
        up_to_date(analysis, conditions.differing_genes),
        "differing_genes.csv",
        dict.fromkeys((CONDITION, INTERACTION), st.column_config.NumberColumn(format="%.1e")),
        legend=literal(conditions.conditions_legend(analysis)),
    )
    everything = up_to_date(analysis, conditions.conditions_table)
    download_table("All genes (CSV)", everything, "conditions.csv")
