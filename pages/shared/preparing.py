"""The controls for how a table is prepared."""

import streamlit as st

from clustagree_core.analysis import Study
from pages.shared.widgets import setting

_ORDERS = {None: "Judge by their names", True: "A series", False: "No order"}


def preparation_controls(study: Study, *, expanded: bool = False) -> None:
    with st.expander("Change the preparation", expanded):
        order, gaps, scaling = st.columns(3, vertical_alignment="bottom")
        with order:
            setting(
                st.selectbox,
                "The columns are",
                study,
                "ordered",
                options=list(_ORDERS),
                format_func=_ORDERS.get,
                placeholder=_ORDERS[None],
                help="In a series, gaps are interpolated and noise is read from neighbouring "
                "times.",
            )
        with gaps:
            setting(
                st.slider,
                "Largest share of gaps",
                study,
                "max_missing",
                min_value=0.0,
                max_value=0.9,
                step=0.05,
                format="percent",
                help="Those with more are set aside. Fewer gaps are filled in.",
            )
        with scaling:
            setting(
                st.toggle,
                "Standardise",
                study,
                "standardize",
                help="Cluster by the shape of each profile, whatever its level and amplitude.",
            )
