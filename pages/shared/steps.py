"""What a page needs before it can show anything, and the way there when it is missing."""

import streamlit as st

from clustagree_core._support.hashing import fingerprint
from clustagree_core.judge.thresholds import fewest_runs
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.estimates import seconds_left, seconds_to_cluster
from clustagree_core.pipeline.study import RUNS, Study
from clustagree_core.present.figures.histograms import agreement_histogram
from clustagree_core.present.sentences import context_line, data_line
from clustagree_core.present.setup import first_look
from clustagree_core.progress import describe_duration
from clustagree_core.server.changes import problem_with
from clustagree_core.server.examples import EXAMPLES, Example
from pages.shared import session, waiting
from pages.shared.navigation import link, step_button
from pages.shared.text import literal
from pages.shared.waiting import PATIENCE_SECONDS
from pages.shared.widgets import action_button, alpha_control, chart


def require_data() -> Study:
    study = session.workspace().study
    if study is None:
        st.info("There is no data yet. Load a table, or look at an example first.")
        with st.container(horizontal=True, vertical_alignment="center"):
            example_button(EXAMPLES[0], "Show me an example")
            link("data", "Load my data")
        st.stop()
    return study


def require_study() -> Study:
    study = require_preparable()
    _show_context(data_line(study))
    return study


def require_preparable() -> Study:
    study = require_data()
    if problem := problem_with(study):
        st.error(literal(problem))
        link("data", "Change how the data is prepared")
        st.stop()
    return study


def require_analysis() -> tuple[Study, Analysis]:
    study = require_preparable()
    if follow_runs(study):
        st.stop()
    if not _has_result(study):
        _say_what_is_missing(study)
        with st.container(horizontal=True, vertical_alignment="center"):
            run_buttons(study, "Run now")
            link("run", "Run settings")
        st.stop()
    with st.spinner("Scoring"):
        analysis = study.analysis()
    _show_context(context_line(analysis))
    if len(analysis.runs) < study.wanted_runs:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(
                f":material/pause_circle: These results rest on {len(analysis.runs):,} of the "
                f"{study.wanted_runs:,} runs that are wanted.",
                width="stretch",
            )
            action_button(f"Finish them ({describe_duration(seconds_left(study))})", _start)
    return study, analysis


def analysis_so_far(study: Study) -> Analysis | None:
    """For a view that needs no runs, but can use them."""
    job = session.workspace().job(RUNS, study.runs_key)
    if not _has_result(study) or (job and job.active):
        return None
    with st.spinner("Scoring"):
        return study.analysis()


def _has_result(study: Study) -> bool:
    slow = seconds_to_cluster(study, *study.compared_methods) > PATIENCE_SECONDS
    return not slow and len(study.runs) >= fewest_runs(study.settings.alpha)


def _say_what_is_missing(study: Study) -> None:
    alpha, done = study.settings.alpha, len(study.runs)
    wait = describe_duration(seconds_left(study))
    if 0 < done < fewest_runs(alpha):
        st.info(
            f"A false-alarm rate of {alpha:g} needs at least {fewest_runs(alpha):,} runs, and you "
            f"have {done:,}. Choose a larger rate, or finish the runs, which takes {wait}."
        )
        alpha_control(study)
    else:
        st.info(f"These data and settings have not been run yet. That takes {wait}.")


def _show_context(line: str) -> None:
    with st.container(key="context"):
        st.caption(literal(line))


def clustered(study: Study) -> bool:
    """Whether every method has been applied."""
    methods = (study.settings.reference, *study.compared_methods)
    key, seconds = fingerprint(study.runs_key, methods), seconds_to_cluster(study, *methods)
    return bool(
        waiting.computed("clustered", key, lambda _: study.compared, seconds, "Cluster now")
    )


def run_buttons(study: Study, label: str, *, primary: bool = True) -> None:
    """Before a long wait, a shorter run comes first."""
    icon, kind = ":material/play_arrow:", "primary" if primary else "secondary"
    if quick := first_look(study):
        runs, wait = quick.wanted_runs, describe_duration(seconds_left(quick))
        offer = f"First look: {runs:,} runs ({wait})"
        action_button(offer, lambda: _start(runs), type=kind, icon=icon)
        label = f"{label} ({describe_duration(seconds_left(study))})"
    action_button(label, _start, type="secondary" if quick else kind, icon=icon)


def _start(runs: int | None = None) -> None:
    if runs:
        session.workspace().change(runs=runs)
    session.workspace().start_runs()


def follow_runs(study: Study) -> bool:
    return waiting.follow(session.workspace().job(RUNS, study.runs_key), lambda: runs_so_far(study))


def runs_so_far(study: Study) -> None:
    if len(study.runs):
        figure = agreement_histogram(study.overall_so_far(), measure="Agreement with the reference")
        chart(figure, "runs so far")


def example_button(example: Example, label: str, *, primary: bool = True) -> None:
    def run() -> None:
        session.workspace().run_example(example.inputs(), example.settings)

    step_button("agreement", label, primary=primary, first=run)
