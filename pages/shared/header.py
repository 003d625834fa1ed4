"""The top line of a page. Nothing above it changes, so its buttons never move."""

from collections.abc import Iterable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.shared.navigation import next_step, view_key
from pages.shared.widgets import switch


class Header:
    """The title, then the page's views, and at the right the way on."""

    def __init__(self, title: str) -> None:
        line = st.container(horizontal=True, vertical_alignment="center", gap="medium")
        line.title(title, anchor=False, width="content")
        self._views = line.container(width="content")
        self.actions = line.container(
            horizontal=True, horizontal_alignment="right", vertical_alignment="center"
        )

    def choose_view(self, page: str, views: Iterable[str]) -> str:
        self._names = list(views)
        with self._views:
            self._chosen = switch(view_key(page), self._names)
        return self._chosen

    def view_area(self) -> DeltaGenerator:
        """Each view has a place of its own, or the last would linger in it while it is drawn."""
        places = [st.container() if name == self._chosen else st.empty() for name in self._names]
        return places[self._names.index(self._chosen)]

    def lead_to(self, page: str, label: str) -> None:
        with self.actions:
            next_step(page, label)
