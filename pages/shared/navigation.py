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
_PAGES = {
    "home": ("Home", "home"),
    "data": ("Upload", "upload"),
    "methods": ("Methods", "category"),
    "run": ("Run", "play_circle"),
    "agreement": ("Histograms", "bar_chart"),
    "genes": ("Flagged genes", "flag"),
    "clusters": ("Clusters", "stacked_line_chart"),
    "function": ("Function", "biotech"),
    "export": ("Export", "download"),
    "simulation": ("Simulation", "science"),
}
_MENU = {
    "": ("home",),
    "Five steps": ("data", "methods", "run", "agreement", "genes"),
    "Then": ("clusters", "function", "export"),
}
_navigating = ContextVar("navigating", default=False)


def page(name: str) -> st.Page:
    title, icon = _PAGES[name]
    if name == "genes":
        title = f"Flagged {session.items()}"
    return st.Page(
        _FOLDER / f"{name}.py", title=title, icon=f":material/{icon}:", default=name == "home"
    )


def view_key(name: str) -> str:
    return f"{name} view"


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
    chosen = st.navigation(list(map(page, _PAGES)), position="hidden")
    st.html(_FOLDER / "shared/style.css")
    mark = _navigating.set(True)
    try:
        session.attach()
        _menu()
        with st.sidebar:
            session.undo_button()
            session.remember_browser()
        chosen.run()
    except InputError as error:
        st.error(text.literal(error))
    finally:
        _navigating.reset(mark)


def _menu() -> None:
    """Streamlit's own links would leave out the workspace, so a new tab would open empty."""
    with st.sidebar.container(key="menu", gap=12):
        for section, names in _MENU.items():
            if section:
                st.caption(section)
            for name in names:
                st.page_link(page(name), width="stretch", query_params=session.address())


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
        st.session_state[view_key(name)] = None  # the first view has what the button promised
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
