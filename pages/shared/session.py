"""The visitor's workspace. A refresh wipes the session, so its token is kept in the address."""

from collections.abc import Callable

import streamlit as st

from clustagree_core.errors import InputError
from clustagree_core.server.process import REGISTRY
from clustagree_core.server.workspace import Workspace
from pages.shared.text import literal

WATCH_SECONDS = 60
_TOKEN, _ERROR, _HAD_DATA = "workspace", "error", "had data"
_GONE = (
    "The analysis that was open here is no longer on the server, which was restarted or released "
    "it after a time without use. Load your data again."
)


def attach() -> None:
    """Find or create the workspace, and say what went wrong since the last page view."""
    token = _token()
    if REGISTRY.find(token) is None:
        if st.session_state.get(_HAD_DATA):
            _reload(token)
        if token and _HAD_DATA not in st.session_state:
            st.session_state[_ERROR] = _GONE
        token = REGISTRY.create()
    st.session_state[_TOKEN] = token
    st.session_state[_HAD_DATA] = workspace().study is not None
    if st.query_params.get(_TOKEN) != token:
        st.query_params[_TOKEN] = token
    _watch()
    # Always one element, so that the page below keeps its place and its open expanders.
    slot = st.empty()
    if error := st.session_state.pop(_ERROR, None):
        slot.error(literal(error))
        st.toast(
            literal(error), icon=":material/error:", duration="long"
        )  # the top may be off screen


@st.fragment(run_every=WATCH_SECONDS)
def _watch() -> None:
    """A tab left open must notice too that its workspace was released."""
    if st.session_state[_HAD_DATA] and is_gone():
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
    return found.study.settings.items if found and found.study else "genes"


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
    return _token() not in REGISTRY


def attempt(action: Callable[[], object]) -> None:
    """For widget callbacks: a refusal is shown at the top of the page that follows."""
    try:
        action()
    except InputError as error:
        st.session_state[_ERROR] = str(error)
