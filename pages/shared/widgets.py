"""Widgets that keep their value: `bound` ones in the workspace, `remembered` ones in the tab."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from clustagree_core._support.options import AUTO, Option, declared
from clustagree_core.judge.thresholds import ALPHAS
from clustagree_core.pipeline.settings import Settings
from clustagree_core.pipeline.study import Study
from clustagree_core.present.figures.style import toolbar
from clustagree_core.read.grids.source import Source
from pages.shared import session
from pages.shared.internals import forget_upload

WIDTH, MAX_BUTTON_TEXT = 200, 30


def bound(
    widget: Callable[..., Any],
    label: str,
    *,
    key: str,
    value: object,
    apply: Callable[[Any], object],
    **options: Any,
) -> None:
    """Show `value`, and call `apply` with an edit. If that is refused, `value` comes back."""
    # Set every time: after a change of page, or a draw that was cut short, the browser would show
    # the widget's own default, and send that back as an edit.
    st.session_state[key] = value
    if options.pop("clearable", False):
        options["value"] = None

    def changed() -> None:
        session.attempt(lambda: apply(st.session_state[key]))

    widget(label, key=key, on_change=changed, **options)


def remembered(widget: Callable[..., Any], label: str, *, key: str = "", **options: Any) -> Any:
    """For a control that changes only what is shown. Its value outlasts a change of page."""
    return widget(label, key=key or label, persist_state="session", **options)


def switch(key: str, views: Iterable[str]) -> str:
    """Unlike with tabs, only the view that is chosen need be drawn."""
    names = list(views)
    if st.session_state.get(key) not in names:
        st.session_state[key] = names[0]
    chosen = remembered(
        st.segmented_control,
        "View",
        key=key,
        options=names,
        required=True,
        label_visibility="collapsed",
    )
    return str(chosen)


def setting(study: Study, name: str, **more: Any) -> None:
    """An option's control. Its kind, title, limits and help follow from the declaration."""
    widget, settings = _widget_for(declared(Settings)[name])
    _bound_setting(study, name, widget, settings | more)


def choice(study: Study, name: str, titles: Mapping[Any, str], **more: Any) -> None:
    """An option as a few named values: buttons if they are short, or else a list."""
    short = sum(map(len, titles.values())) <= MAX_BUTTON_TEXT
    widget: Any = st.segmented_control if short else st.selectbox
    more = {"required": True} if short else more
    _bound_setting(study, name, widget, {"options": list(titles), "format_func": titles.get} | more)


def _bound_setting(
    study: Study, name: str, widget: Callable[..., Any], settings: dict[str, Any]
) -> None:
    option, value = declared(Settings)[name], getattr(study.settings, name)
    bound(
        widget,
        option.title,
        key=name,
        value=list(value) if isinstance(value, tuple) else value,
        apply=lambda new: session.workspace().change(**{name: new}),
        help=option.tip or f"{option.meaning[0].upper()}{option.meaning[1:]}.",
        **settings,
    )


def panel(study: Study, name: str, model: str = "") -> None:
    """The controls of all the options that are declared for it."""
    for option in declared(Settings).values():
        if option.panel == name and option.applies_to(model):
            setting(study, option.name, **{} if option.kind is bool else {"width": WIDTH})


def _widget_for(option: Option) -> tuple[Callable[..., Any], dict[str, Any]]:
    if option.kind is bool:
        return st.toggle, {}
    if option.kind not in (int, float):
        widget: Any = st.multiselect if option.kind is tuple else st.selectbox
        return widget, {"options": option.choices}
    limits = zip(("min_value", "max_value"), option.within, strict=True)
    settings: dict[str, Any] = {
        name: option.kind(limit) for name, limit in limits if math.isfinite(limit)
    }
    settings |= {
        "step": option.kind(option.step or 1),
        "format": "%g" if option.kind is float else None,
    }
    if option.default is None:
        settings |= {"clearable": True, "placeholder": AUTO if option.auto else "none"}
    return st.number_input, settings


def action_button(label: str, action: Callable[[], object], **options: Any) -> None:
    st.button(label, on_click=session.attempt, args=(action,), **options)


def alpha_control(study: Study) -> None:
    choice(
        study, "alpha", {alpha: f"{alpha:g}" for alpha in sorted({*ALPHAS, study.settings.alpha})}
    )


def glossary(meanings: Mapping[str, str]) -> None:
    """For our own words only: they are rendered as Markdown."""
    with st.popover("What the words mean"):
        st.markdown("\n".join(f"- **{word}**: {meaning}" for word, meaning in meanings.items()))


def upload(label: str, name: str, use: Callable[..., object], **options: Any) -> None:
    """Hand each `Source` to `use` once. The uploader then empties; the server drops its copies."""
    count = f"{name} uploads"
    key = f"{name} {st.session_state.setdefault(count, 0)}"

    def uploaded() -> None:
        if chosen := st.session_state[key]:
            files = chosen if isinstance(chosen, list) else [chosen]
            st.session_state[count] += 1
            for file in files:
                forget_upload(file.file_id)
            session.attempt(lambda: use(*(Source(file.name, file.getvalue()) for file in files)))

    st.file_uploader(label, key=key, on_change=uploaded, **options)


def paste(label: str, name: str, use: Callable[[Source], object]) -> None:
    def pasted() -> None:
        session.attempt(lambda: use(Source(name, st.session_state[name].encode())))

    with st.popover(label, icon=":material/content_paste:"), st.form(f"{name} form", border=False):
        st.text_area(label, key=name, height=160, width=420, label_visibility="collapsed")
        st.form_submit_button("Use it", on_click=pasted)


def chart(figure: go.Figure, key: str, **options: Any) -> Any:
    return st.plotly_chart(figure, theme=None, config=toolbar(key), key=key, **options)
