import streamlit as st

from pages.shared.header import Header
from pages.shared.navigation import enter_page
from pages.shared.steps import follow_runs, require_analysis, require_data, require_study
from pages.views.differences import show_differences
from pages.views.histograms import show_histograms
from pages.views.robustness import show_robustness

enter_page()
header = Header("Histograms")
onward = f"See which {require_data().settings.items} to distrust"
view = header.choose_view("agreement", ["Verdict", "Differences", "Robustness"])

if view == "Robustness":
    study = require_study()
    if follow_runs(study):  # its own row rests on those runs
        st.stop()
else:
    study, analysis = require_analysis()
header.lead_to("genes", onward)

with header.view_area():
    if view == "Verdict":
        show_histograms(study, analysis)
    elif view == "Differences":
        show_differences(analysis)
    else:
        show_robustness(study)
