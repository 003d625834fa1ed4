import streamlit as st

from clustagree_core.present import sentences
from clustagree_core.present.figures.histograms import global_histogram
from clustagree_core.present.tables import comparison_table
from pages.shared.choosing import summaries
from pages.shared.navigation import enter_page, link, next_step
from pages.shared.steps import require_analysis
from pages.shared.text import literal
from pages.shared.verdicts import show_verdicts
from pages.shared.widgets import alpha_control, chart, glossary

enter_page()
st.title("Agreement")
study, analysis = require_analysis()
items = analysis.prepared.items

show_verdicts(analysis)
if any(verdict.close_call for verdict in analysis.verdicts.values()):
    link("run", "Add more runs")

with st.container(horizontal=True, vertical_alignment="bottom"):
    alpha_control(study)
    glossary(sentences.verdict_meanings(analysis) | summaries(study))
    st.space("stretch")
    next_step("genes", f"See which {items} to distrust")

for position, names in enumerate(analysis.on_equal_items() or [[]]):
    if coverage := sentences.coverage_sentence(analysis, names):
        st.markdown(f"**{literal(coverage)}**")
    chart(global_histogram(analysis, names), f"global {position}")
st.caption(sentences.global_legend(analysis))

with st.expander("All the numbers"):
    st.dataframe(comparison_table(analysis), hide_index=True)
    st.markdown("\n".join(f"- {line}" for line in sentences.number_notes(analysis)))
