"""What a visitor needs to be told before there are results."""

from collections.abc import Sequence

from clustagree_core._support.wording import Caution, joined
from clustagree_core.judge.thresholds import fewest_runs
from clustagree_core.methods import parse_method
from clustagree_core.pipeline.estimates import seconds_left
from clustagree_core.pipeline.study import Study

LONG_SECONDS = 120
FIRST_LOOKS = (1000, 200)


def split_notes(notes: Sequence[str]) -> tuple[list[str], list[str]]:
    """The cautions, and the routine notes."""
    cautions: list[str] = [note for note in notes if isinstance(note, Caution)]
    return cautions, [note for note in notes if note not in cautions]


def plan_sentence(study: Study) -> str:
    choice = study.reference_choice
    made = "its own number of" if choice.chooses_k else choice.n_clusters(study.k)
    others = [parse_method(method).title for method in study.compared_methods]
    others += [name for name, _, _ in study.outside_labels]
    return f"{joined(others)} will be judged against {choice.title}, with {made} clusters."


def first_look(study: Study) -> Study | None:
    """The same study with fewer runs, if the wait for all of them is long and that shortens it."""
    if seconds_left(study) <= LONG_SECONDS:
        return None
    least = 2 * fewest_runs(study.settings.alpha)
    smaller = [study.changed(runs=max(runs, least)) for runs in FIRST_LOOKS]
    chosen = next((s for s in smaller if seconds_left(s) <= LONG_SECONDS), smaller[-1])
    worthwhile = seconds_left(chosen) < seconds_left(study) / 2
    return chosen if worthwhile and chosen.settings.runs > len(study.runs) else None
