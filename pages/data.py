import streamlit as st

from clustagree_core.server.changes import problem_with
from pages.shared import session
from pages.shared.header import Header
from pages.shared.layout import layout_controls
from pages.shared.loading import load_controls
from pages.shared.navigation import enter_page
from pages.shared.text import literal
from pages.views.sample_sheet import show_sample_sheet
from pages.views.table_summary import show_table_summary

enter_page()
study, attempt = session.workspace().study, session.workspace().attempt

header = Header("Upload")
with st.expander("Load other data") if study else st.container():
    load_controls()
if attempt and attempt.refusal:
    st.error(literal(attempt.refusal))
    layout_controls(attempt)
    st.divider()
if study is None:
    st.stop()

view, problem = header.choose_view("data", ["Table", "Sample sheet"]), problem_with(study)
if not problem:
    header.lead_to("methods", "Choose the methods")
with header.view_area():
    if view == "Table":
        show_table_summary(study, problem)
    else:
        show_sample_sheet(study, problem)
