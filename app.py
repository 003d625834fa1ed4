"""The ClustAgree dashboard. Start it with `clustagree`, or `streamlit run app.py`."""

from pages.shared.navigation import navigate

navigate()
