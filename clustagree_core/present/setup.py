"""What a visitor needs to be told before there are results."""

from collections import Counter
from collections.abc import Collection, Sequence

from clustagree_core._support.wording import Caution, counted, joined
from clustagree_core.judge.thresholds import fewest_runs
from clustagree_core.methods import parse_method
from clustagree_core.pipeline.estimates import seconds_left
from clustagree_core.pipeline.study import Study
from clustagree_core.read.design.design import Design

LONG_SECONDS = 120
FIRST_LOOKS = (1000, 200)


def split_notes(notes: Sequence[str]) -> tuple[list[str], list[str]]:
    """The cautions, and the routine notes."""
    cautions: list[str] = [note for note in notes if isinstance(note, Caution)]
    return cautions, [note for note in notes if note not in cautions]


def design_line(design: Design) -> str:
    """The included samples, as `2 conditions × 6 times × 3 replicates` or `4 groups of 3`."""
    samples = [sample for sample in design.samples if sample.include]
    timed = Counter((s.condition, s.time) for s in samples if s.time is not None)
    if len({time for _, time in timed}) < 2:
        sizes = Counter((sample.condition, sample.time) for sample in samples).values()
        if len(sizes) == len(samples):
            return f"{counted(len(samples), 'sample')} with no order or replicates"
        return f"{counted(len(sizes), 'group')} of {_span(sizes)}"
    courses = Counter(condition for condition, _ in timed).values()
    line = f"{_span(courses)} time{'s' * (max(courses) > 1)}"
    if len(courses) > 1:
        line = f"{len(courses):,} conditions × {line}"
    replicated = max(timed.values()) > 1
    line += f" × {_span(timed.values())} replicates" if replicated else ", no replicates"
    untimed = len(samples) - timed.total()
    return f"{line}, and {counted(untimed, 'sample')} with no time" if untimed else line


def _span(counts: Collection[int]) -> str:
    return " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))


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
    return chosen if worthwhile and chosen.wanted_runs > len(study.runs) else None
