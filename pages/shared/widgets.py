"""Widgets whose value lives in the workspace, so that it survives a refresh and is never stale."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from clustagree_core.export.tables import to_csv
from clustagree_core.judge.thresholds import ALPHAS
from clustagree_core.pipeline.study import Study
from clustagree_core.present.figures.style import TOOLBAR
from clustagree_core.read.grids.source import Source
from pages.shared import session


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


def setting(
    widget: Callable[..., Any], label: str, study: Study, name: str, **options: Any
) -> None:
    def apply(value: object) -> None:
        session.workspace().change(**{name: value})

    value = study.settings.options()[name]
    value = list(value) if isinstance(value, tuple) else value
    bound(widget, label, key=name, value=value, apply=apply, **options)


def action_button(label: str, action: Callable[[], object], **options: Any) -> None:
    st.button(label, on_click=session.attempt, args=(action,), **options)


def alpha_control(study: Study) -> None:
    setting(
        st.segmented_control,
        "False-alarm rate (alpha)",
        study,
        "alpha",
        options=sorted({*ALPHAS, study.settings.alpha}),
        required=True,
        help="How often chance alone would be called a disagreement. A larger alpha flags more.",
    )


def glossary(meanings: Mapping[str, str]) -> None:
    """For our own words only: they are rendered as Markdown."""
    with st.popover("What the words mean"):
        st.markdown("\n".join(f"- **{word}**: {meaning}" for word, meaning in meanings.items()))


def upload(label: str, name: str, use: Callable[[Source], object], **options: Any) -> None:
    """Hand a file to `use` once. The uploader then empties, and the server drops its copy."""
    count = f"{name} uploads"
    key = f"{name} {st.session_state.setdefault(count, 0)}"

    def uploaded() -> None:
        if file := st.session_state[key]:
            st.session_state[count] += 1
            _forget_upload(file.file_id)
            session.attempt(lambda: use(Source(file.name, file.getvalue())))

    st.file_uploader(label, key=key, on_change=uploaded, **options)


def _forget_upload(file_id: str) -> None:
    """Streamlit would keep every upload until the tab is closed, outside the memory budget."""
    context = get_script_run_ctx()
    if context and isinstance(files := context.uploaded_file_mgr, MemoryUploadedFileManager):
        files.remove_file(context.session_id, file_id)


def paste(label: str, name: str, use: Callable[[Source], object]) -> None:
    def pasted() -> None:
        session.attempt(lambda: use(Source(name, st.session_state[name].encode())))

    with st.popover(label, icon=":material/content_paste:"), st.form(f"{name} form", border=False):
        st.text_area(label, key=name, height=160, width=420, label_visibility="collapsed")
        st.form_submit_button("Use it", on_click=pasted)


def fitted_columns(table: pd.DataFrame) -> dict[str, Any]:
    """Text columns as wide as their longest cell. Streamlit measures only the first few."""
    longest = {
        str(name): max(map(len, [str(name), *cells.dropna()]))
        for name, cells in table.select_dtypes(exclude="number").items()
    }
    return {
        name: st.column_config.Column(width=min(22 + 7 * n, 300)) for name, n in longest.items()
    }


def share_column() -> Any:
    return st.column_config.ProgressColumn(min_value=0, max_value=1, format="percent", step=0.01)


def chart(figure: go.Figure, key: str, **options: Any) -> Any:
    return st.plotly_chart(figure, config=TOOLBAR, key=key, **options)


def download(label: str, build: Callable[[], bytes], file_name: str, **options: Any) -> None:
    icon = ":material/download:"
    st.download_button(label, build, file_name, on_click="ignore", icon=icon, **options)


def download_table(label: str, table: pd.DataFrame, file_name: str) -> None:
    download(label, lambda: to_csv(table), file_name)
