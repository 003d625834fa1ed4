"""The verdicts, beside the histograms that they are read from."""

import pandas as pd
import streamlit as st

from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.study import Study
from clustagree_core.present import sentences
from clustagree_core.present.figures.histograms import global_histogram
from clustagree_core.present.tables import comparison_table, written_verdicts
from pages.shared.choosing import summaries
from pages.shared.downloads import up_to_date
from pages.shared.navigation import link
from pages.shared.tables import show_table
from pages.shared.text import literal
from pages.shared.verdicts import show_verdicts
from pages.shared.widgets import alpha_control, chart, glossary


def show_histograms(study: Study, analysis: Analysis) -> None:
    verdicts, figures = st.columns(2, gap="medium")
    with verdicts, st.container(gap="xsmall"):
        show_verdicts(analysis)
        if any(verdict.close_call for verdict in analysis.verdicts.values()):
            link("run", "Add more runs")
    with figures:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            alpha_control(study)
            st.space("stretch")
            glossary(sentences.verdict_meanings(analysis) | summaries(study))
        for position, names in enumerate(analysis.on_equal_items() or [[]]):
            if coverage := sentences.coverage_sentence(analysis, names):
                st.markdown(f"**{literal(coverage)}**")
            chart(global_histogram(analysis, names), f"global {position}")
        st.caption(sentences.global_legend(analysis))
    with st.expander("All the numbers"):
        show_table(up_to_date(analysis, _numbers), "comparisons.csv")
        st.markdown("\n".join(f"- {line}" for line in sentences.number_notes(analysis)))


def _numbers(analysis: Analysis) -> pd.DataFrame:
    return written_verdicts(comparison_table(analysis), analysis.settings.alpha)
