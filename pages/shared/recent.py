"""This browser's earlier analyses."""

import time
from functools import partial

import streamlit as st

from clustagree_core._support.wording import counted
from clustagree_core.server.process import REGISTRY
from clustagree_core.server.registry import Recent
from pages.shared import session
from pages.shared.navigation import step_button
from pages.shared.text import literal

SHOWN_FIRST = 3


def recent_analyses() -> None:
    if not (store := REGISTRY.store) or not (recent := REGISTRY.recent(session.browser())):
        return
    st.subheader("Your recent analyses", anchor=False)
    for each in recent[:SHOWN_FIRST]:
        _row(each)
    if older := recent[SHOWN_FIRST:]:
        with st.expander(f"{len(older)} more"):
            for each in older:
                _row(each)
    st.caption(
        f"Only this browser lists them. Each is kept for {store.keep_days:g} days after its last "
        f"use; beyond {store.budget_bytes / 1e9:g} GB on this server, the oldest go first."
    )


def _row(recent: Recent) -> None:
    record, key = recent.record, f"{recent.token} {recent.record.analysis}"
    when = time.strftime("%d %b %H:%M", time.localtime(record.time))
    otherwise = "results of earlier settings" if recent.has_results else "not run"
    runs = counted(recent.n_runs, "run") if recent.n_runs else otherwise
    with st.container(horizontal=True, vertical_alignment="center"):
        page = "agreement" if recent.n_runs else "data"
        step_button(
            page, literal(record.title), primary=False, first=partial(_open, recent), key=key
        )
        st.caption(f"{record.settings['items']}, K = {record.settings['k']} · {runs} · {when}")
        with st.popover("Delete", key=f"menu {key}"):
            st.button(
                "Delete its data and results for good",
                on_click=session.attempt,
                args=(partial(_delete, recent),),
                key=f"delete {key}",
            )


def _open(recent: Recent) -> None:
    if workspace := REGISTRY.find(recent.token):
        workspace.reopen(recent.record.analysis)
        session.enter(recent.token)


def _delete(recent: Recent) -> None:
    if workspace := REGISTRY.find(recent.token):
        workspace.delete(recent.record.analysis)
