import streamlit as st

from pages.shared.navigation import enter_page
from pages.shared.robustness import show_robustness
from pages.shared.steps import require_study

enter_page()
st.title("Robustness")
show_robustness(require_study())
