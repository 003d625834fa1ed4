"""What a visitor needs to be told before there are results."""

from collections.abc import Sequence

from clustagree_core._support.wording import CAUTION, joined
from clustagree_core.judge.thresholds import fewest_runs
from clustagree_core.methods import parse_method
from clustagree_core.pipeline.study import Study

LONG_SECONDS = 120
FIRST_LOOKS = (1000, 200)


def split_notes(notes: Sequence[str]) -> tuple[list[str], list[str]]:
    """The cautions, and the routine notes."""
    cautions = [note.removeprefix(CAUTION) for note in notes if note.startswith(CAUTION)]
    return cautions, [note for note in notes if not note.startswith(CAUTION)]


def plan_sentence(study: Study) -> str:
    choice = study.reference_choice
    made = "its own number of" if choice.chooses_k else choice.n_clusters(study.settings.k)
    others = [parse_method(method).title for method in study.compared_methods]
    others += [name for name, _, _ in study.outside_labels]
    return f"{joined(others)} will be judged against {choice.title}, with {made} clusters."


def first_look(study: Study) -> Study | None:
    """The same study with fewer runs, if the wait for all of them is long and that shortens it."""
    if study.seconds_left <= LONG_SECONDS:
        return None
    least = 2 * fewest_runs(study.settings.alpha)
    smaller = [study.changed(runs=max(runs, least)) for runs in FIRST_LOOKS]
    chosen = next((s for s in smaller if s.seconds_left <= LONG_SECONDS), smaller[-1])
    worthwhile = chosen.seconds_left < study.seconds_left / 2
    return chosen if worthwhile and chosen.settings.runs > len(study.runs) else None
