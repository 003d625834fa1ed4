"""What a filtered list of items holds, and why it may be empty."""

from clustagree_core.interpret.listed import find_listed
from clustagree_core.interpret.screen import Screen
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.lists import missed_sentence
from clustagree_core.present.phrases import count_of


def active_filters(analysis: Analysis, screen: Screen) -> list[str]:
    titles, clusters = analysis.titles, map(analysis.reference.name_of, screen.clusters)
    told = (
        screen.text.strip() and f"matching '{screen.text.strip()}'",
        screen.pasted.strip() and "in your list",
        " or ".join(screen.statuses),
        screen.clusters and f"in cluster {' or '.join(clusters)}",
        screen.moved_only and "moved",
        screen.min_amplitude and f"amplitude at least {screen.min_amplitude:g}",
        screen.passes and f"passing with {titles[screen.passes]}",
        screen.fails and f"failing with {titles[screen.fails]}",
    )
    return [str(condition) for condition in told if condition]


def count_line(analysis: Analysis, screen: Screen, n_chosen: int) -> str:
    everything = count_of(analysis, analysis.n_items)
    if filters := active_filters(analysis, screen):
        return f"{n_chosen:,} of {everything}: {'; '.join(filters)}."
    return f"All {everything}, most doubtful first."


def fruitless_search(analysis: Analysis, text: str) -> str:
    if hidden := len(Screen(text=text).select(analysis)):
        return f"The search finds {count_of(analysis, hidden)}, hidden by the other filters."
    return missed_sentence(find_listed(analysis, text))
