"""Downloads. Each is built at the click, when another tab may have changed the workspace."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from clustagree_core.errors import InputError
from clustagree_core.pipeline import keys
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.study import Study
from clustagree_core.server.workspace import Workspace
from pages.shared import session


def download(label: str, build: Callable[[], bytes], file_name: str, **options: Any) -> None:
    icon = ":material/download:"
    st.download_button(label, build, file_name, on_click="ignore", icon=icon, **options)


def latest_result(workspace: Workspace) -> tuple[Study, Analysis] | None:
    """None if the workspace has moved on to something that is yet to be run."""
    study = workspace.study
    try:
        return (study, study.analysis()) if study else None
    except InputError:
        return None


def up_to_date[Built](
    shown: Analysis, build: Callable[..., Built], *more: object
) -> Callable[[], Built]:
    """`build`, for the latest result. A list of other data or comparisons would be another list."""
    workspace = session.workspace()

    def subject(analysis: Analysis) -> object:
        inputs_key = keys.of_study(analysis.inputs, shown.settings)
        return inputs_key, analysis.prepared.key, list(analysis.compared)

    def built() -> Built:
        _, latest = latest_result(workspace) or (None, shown)
        return build(latest if subject(latest) == subject(shown) else shown, *more)

    return built
