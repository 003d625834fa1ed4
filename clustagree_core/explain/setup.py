"""What a visitor needs to be told before there are results."""

import re
from collections.abc import Sequence

from clustagree_core.analysis import Study
from clustagree_core.judge.thresholds import fewest_runs

LONG_SECONDS = 120
FIRST_LOOKS = (1000, 200)
_SURPRISES = re.compile(
    "A spreadsheet seems|GEO's closing line|There are more columns|No column holds gene names"
    "|The file has no line of headings|Read the missing ends|These columns hold numbers"
    "|These samples have no time|The table has no adjusted p-values"
    "|That assumes that most genes|Took the value "
)


def split_notes(notes: Sequence[str]) -> tuple[list[str], list[str]]:
    """The readers' notes that may mean a damaged or misread file, and the routine ones."""
    surprising = [note for note in notes if _SURPRISES.match(note)]
    return surprising, [note for note in notes if note not in surprising]


def first_look(study: Study) -> Study | None:
    """The same study with fewer runs, if the wait for all of them is long and that shortens it."""
    if study.seconds_left <= LONG_SECONDS:
        return None
    least = 2 * fewest_runs(study.settings.alpha)
    smaller = [study.changed(runs=max(runs, least)) for runs in FIRST_LOOKS]
    chosen = next((s for s in smaller if s.seconds_left <= LONG_SECONDS), smaller[-1])
    worthwhile = chosen.seconds_left < study.seconds_left / 2
    return chosen if worthwhile and chosen.settings.runs > len(study.runs) else None
