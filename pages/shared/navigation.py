"""The list of pages, and the frame around each."""

from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import streamlit as st

from clustagree_core.errors import InputError
from clustagree_core.server.process import start_background_work
from pages.shared import session, text
from pages.shared.internals import stay_offline

_FOLDER = Path(__file__).resolve().parents[1]
_SECTIONS = {
    "": {"home": ("Home", "home")},
    "Set up": {
        "data": ("Data", "table"),
        "design": ("Sample sheet", "labs"),
        "choose_k": ("Choose K", "pin"),
        "methods": ("Methods", "category"),
        "run": ("Run", "play_circle"),
    },
    "Results": {
        "agreement": ("Agreement", "balance"),
        "genes": ("Genes", "genetics"),
        "clusters": ("Clusters", "stacked_line_chart"),
        "differences": ("Differences", "compare_arrows"),
        "function": ("Function", "biotech"),
        "pictures": ("Pictures", "scatter_plot"),
        "robustness": ("Robustness", "fact_check"),
        "export": ("Export", "download"),
    },
    "Learn": {"simulation": ("Simulation", "science")},
}
_navigating = ContextVar("navigating", default=False)


def page(name: str) -> st.Page:
    title, icon = next(pages[name] for pages in _SECTIONS.values() if name in pages)
    if name == "genes":
        title = session.items().capitalize()
    return st.Page(
        _FOLDER / f"{name}.py", title=title, icon=f":material/{icon}:", default=name == "home"
    )


def navigate() -> None:
    # For `streamlit run app.py`, which does not go through the launcher.
    stay_offline()
    start_background_work()
    st.set_page_config(
        page_title="ClustAgree",
        page_icon=_FOLDER / "shared/icon.svg",
        layout="wide",
        initial_sidebar_state=220,
    )
    st.logo(_FOLDER / "shared/logo.svg", size="large")
    chosen = st.navigation(
        {title: list(map(page, pages)) for title, pages in _SECTIONS.items()}, expanded=True
    )
    st.html(_FOLDER / "shared/style.css")
    mark = _navigating.set(True)
    try:
        session.attach()
        with st.sidebar:
            session.undo_button()
            session.remember_browser()
        chosen.run()
    except InputError as error:
        st.error(text.literal(error))
    finally:
        _navigating.reset(mark)


def enter_page() -> None:
    """Every page calls this first: Streamlit runs a deep link's page without app.py."""
    if not _navigating.get():
        navigate()
        st.stop()


def next_step(
    name: str, label: str, *, primary: bool = True, first: Callable[[], object] | None = None
) -> None:
    step_button(name, label, primary=primary, first=first, icon=":material/arrow_forward:")


def step_button(
    name: str,
    label: str,
    *,
    primary: bool = True,
    first: Callable[[], object] | None = None,
    **options: Any,
) -> None:
    """Do `first`, and go to a page. In a callback, so that this page is not drawn once more."""

    def step() -> None:
        if first:
            first()
        st.switch_page(page(name), query_params=session.address())

    st.button(
        label,
        type="primary" if primary else "secondary",
        icon_position="right",
        on_click=session.attempt,
        args=(step,),
        **options,
    )


def link(name: str, label: str) -> None:
    st.page_link(page(name), label=label, query_params=session.address())
