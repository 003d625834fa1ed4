"""Showing a background job until it ends."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from clustagree_core._support.wording import counted
from clustagree_core.progress import Progress, describe_duration
from clustagree_core.server.jobs import Job
from pages.shared import session
from pages.shared.text import literal
from pages.shared.widgets import action_button

POLL_SECONDS = 0.5
PATIENCE_SECONDS = 2  # longer work goes through the queue
UNASKED_SECONDS = 10  # longer work waits to be asked for


def computed[Result](
    kind: str, key: str, work: Callable[[Progress], Result], seconds: float, label: str
) -> Result | None:
    """The result of `work`, cached under `key`, or None while its button or progress is shown.

    `seconds` is a rough estimate. Stopped work leaves no result.
    """
    workspace = session.workspace()
    if follow(workspace.job(kind, key)):
        return None
    result: Result | None = workspace.cache.peek(kind, key)
    if result is not None:
        return result
    if seconds <= PATIENCE_SECONDS:
        with st.spinner("Working"):
            return workspace.cache.get(kind, key, lambda: work(Progress()))
    start = partial(workspace.start_cached, kind, key, work)
    if seconds <= UNASKED_SECONDS and workspace.may_start_unasked(kind, key):
        start()
        return computed(kind, key, work, seconds, label)
    action_button(
        f"{label} ({describe_duration(seconds)})", start, key=kind, icon=":material/play_arrow:"
    )
    return None


def follow(job: Job | None, so_far: Callable[[], None] | None = None) -> bool:
    """Whether `job` is under way. The whole page is drawn again when it ends."""
    if job is None:
        return False
    if job.ended.wait(0.3):  # quick work needs no progress bar
        if job.error:
            st.error(literal(job.error))
        return False
    _progress(job, so_far)
    return True


@st.fragment(run_every=POLL_SECONDS)
def _progress(job: Job, so_far: Callable[[], None] | None) -> None:
    if not job.active or session.is_gone():
        st.rerun()
    queue, stopping = session.workspace().queue, job.progress.stop_requested
    if ahead := queue.jobs_ahead(job):
        text = f"Waiting for the server: {counted(ahead, 'job')} ahead of yours. Jobs take turns."
    else:
        text = "Stopping" if stopping else str(job.progress)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(job.progress.fraction, text)
        st.button("Stop", on_click=queue.stop, args=(job,), disabled=stopping)
    if so_far:
        so_far()
