"""The flags and the local agreement of all items at once."""

import streamlit as st

from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.study import Study
from clustagree_core.present import sentences
from clustagree_core.present.figures.histograms import mean_local_agreement
from pages.shared.text import bullets
from pages.shared.widgets import alpha_control, chart


def show_local_agreement(study: Study, analysis: Analysis) -> None:
    words, figure = st.columns([2, 3], gap="medium")
    with words:
        alpha_control(study)
        for names in analysis.on_equal_items():
            bullets(f"{analysis.titles[n]}: {sentences.flag_sentence(analysis, n)}" for n in names)
            st.caption(sentences.noise_flag_sentence(analysis, names[0]))
    with figure:
        chart(mean_local_agreement(analysis), "mean local")
        st.caption(sentences.local_legend(analysis))
