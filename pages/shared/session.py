"""The visitor's workspace. A refresh wipes the session, so its token is kept in the address."""

import re
import secrets
from collections.abc import Callable

import streamlit as st

from clustagree_core.errors import InputError
from clustagree_core.server.process import REGISTRY
from clustagree_core.server.workspace import Workspace
from pages.shared.text import literal

WATCH_SECONDS = 60
_TOKEN, _ERROR, _HAD_DATA, _BROWSER = "workspace", "error", "had data", "clustagree-browser"
_COOKIE_SECONDS = 400 * 86400  # the most that browsers allow
_GONE = "The analysis that was open here is no longer on the server. Load your data again."


def attach() -> None:
    """Find or create the workspace, and say what happened since the last page view."""
    token = _token()
    if REGISTRY.find(token) is None:
        if st.session_state.get(_HAD_DATA):
            _reload(token)
        if token and _HAD_DATA not in st.session_state:
            st.session_state[_ERROR] = _GONE
        token = REGISTRY.create(browser())
    st.session_state[_TOKEN] = token
    st.session_state[_HAD_DATA] = workspace().timeline.history.present is not None
    if st.query_params.get(_TOKEN) != token:
        st.query_params[_TOKEN] = token
    _watch()
    # Always one element, so that the page below keeps its place and its open expanders.
    slot = st.empty()
    attempt(lambda: workspace().study)  # bringing it back from the disk may give notices
    if error := st.session_state.pop(_ERROR, None) or workspace().keeper.warning:
        slot.error(literal(error))
        # The top may be off screen.
        st.toast(literal(error), icon=":material/error:", duration="long")


def undo_button() -> None:
    """With what the last change did beside it, where that covers no control."""
    change = workspace().undoable
    st.button(
        "Undo",
        icon=":material/undo:",
        disabled=not change,
        help=literal(f"Undo {change}") if change else None,
        on_click=attempt,
        args=(lambda: workspace().undo(),),
        key="undo",
    )
    if notices := list(workspace().notices):
        st.info(f":small[{literal(' '.join(notices))}]")


def browser() -> str:
    """A random name for this browser, which a cookie keeps. Only Home's list depends on it."""
    if _BROWSER not in st.session_state:
        sent = str(st.context.cookies.get(_BROWSER, ""))
        st.session_state[_BROWSER] = (
            sent if re.fullmatch("[0-9a-f]{48}", sent) else secrets.token_hex(24)
        )
    return str(st.session_state[_BROWSER])


def remember_browser() -> None:
    if REGISTRY.store:
        cookie = f"{_BROWSER}={browser()}; path=/; max-age={_COOKIE_SECONDS}; samesite=strict"
        st.html(f"<script>document.cookie = '{cookie}'</script>", unsafe_allow_javascript=True)


def enter(token: str) -> None:
    """Make another of this browser's workspaces the one of this tab."""
    st.session_state[_TOKEN], st.session_state[_HAD_DATA] = token, False


@st.fragment(run_every=WATCH_SECONDS)
def _watch() -> None:
    """An open tab keeps its workspace in use, and must notice if it has gone all the same."""
    if is_gone() and st.session_state[_HAD_DATA]:
        st.rerun()


def _reload(token: str) -> None:
    """Only a new session frees the data: Streamlit keeps every callback that one has ever had."""
    st.query_params[_TOKEN] = token
    st.html(
        "<script>setTimeout(() => location.reload(), 100)</script>", unsafe_allow_javascript=True
    )
    st.stop()


def items() -> str:
    """What this visitor clusters. Unlike the rest here, it can be asked before `attach`."""
    found = REGISTRY.find(_token())
    step = found and found.timeline.history.present
    return str(step.record.settings["items"]) if step else "genes"


def _token() -> str:
    return str(st.session_state.get(_TOKEN) or st.query_params.get(_TOKEN, ""))


def address() -> dict[str, str]:
    return {_TOKEN: st.session_state[_TOKEN]}


def workspace() -> Workspace:
    found = REGISTRY.find(st.session_state[_TOKEN])
    if found is None:
        raise InputError(_GONE)
    return found


def is_gone() -> bool:
    return REGISTRY.find(_token()) is None


def attempt(action: Callable[[], object]) -> None:
    """For widget callbacks: a refusal is shown at the top of the page that follows."""
    try:
        action()
    except InputError as error:
        st.session_state[_ERROR] = str(error)
