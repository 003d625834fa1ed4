import streamlit as st

from clustagree_core import sentences
from clustagree_core.tables import cross_table, item_table
from pages.shared.navigation import enter_page, link
from pages.shared.steps import require_analysis
from pages.shared.text import literal

enter_page()
st.title("Differences")
_, analysis = require_analysis()
if not analysis.compared:
    st.info("Nothing is compared with the reference yet.")
    link("methods", "Add a method")
    st.stop()

name = st.selectbox(
    f"{analysis.reference.title} against",
    list(analysis.compared),
    format_func=lambda name: analysis.compared[name].title,
    width=360,
)
st.markdown(f"**{literal(sentences.verdict_sentence(analysis, name))}**")
st.dataframe(cross_table(analysis, name), hide_index=True)
st.dataframe(
    item_table(analysis, analysis.verdicts[name].comparison.misclassified[:500]), hide_index=True
)
