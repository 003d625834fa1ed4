"""One gene or sample: where the runs take it, whom it stays with, and why it was flagged."""

import re

import numpy as np
import pandas as pd

from clustagree_core._support.cache import memoised
from clustagree_core._support.wording import joined
from clustagree_core.agreement.matching import UNLABELLED
from clustagree_core.interpret.companions import companions
from clustagree_core.interpret.destinations import destinations
from clustagree_core.interpret.differences import times_moved
from clustagree_core.judge.verdict import CORE, CORE_STABILITY, MOVED, STABILITY_LIMITS, UNSTABLE
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.phrases import percent, runs_phrase, verdict_numbers

_SYMBOLS = re.compile(r"(?i).*symbol|(external.)?(gene.?)?name|gene")


def companion_table(analysis: Analysis, item: int) -> pd.DataFrame:
    best, shares = companions(analysis, item)
    clusters = map(analysis.reference.name_of, analysis.reference.labels[best].tolist())
    columns = {"Companion": analysis.prepared.ids[best], "Together": shares}
    return pd.DataFrame(columns | {"Cluster": list(clusters)})


def companion_legend(analysis: Analysis) -> str:
    return f"The {analysis.prepared.items} most often in its cluster, in {runs_phrase(analysis)}."


@memoised
def symbol_column(analysis: Analysis) -> str | None:
    """The annotation that holds short names, such as CLN2, if one does."""
    headed = (pair for pair in analysis.annotations.items() if _SYMBOLS.fullmatch(pair[0]))
    return next((name for name, cells in headed if cells.str.len().quantile(0.9) <= 20), None)


def item_title(analysis: Analysis, item: int) -> str:
    own, column = analysis.prepared.ids[item], symbol_column(analysis)
    symbol = analysis.annotations[column][item] if column else ""
    return f"{own} ({symbol})" if symbol and symbol != own else own


def item_sentence(analysis: Analysis, item: int) -> str:
    """Its status, where the runs take it, and what keeps it from being core."""
    reference, went = analysis.reference, destinations(analysis, item)
    status, stability = analysis.status[item], analysis.baseline.stability[item]
    text = (
        f"{status.capitalize()}: it stays with cluster "
        f"{reference.name_of(int(reference.labels[item]))} in "
        f"{percent(stability, STABILITY_LIMITS)} of runs."
    )
    if analysis.prepared.items == "genes":
        text += f" Its amplitude is {analysis.prepared.amplitudes[item]:.2g} log2."
    if went.runner_up is not None:
        text += (
            f" Its runner-up is cluster {reference.name_of(went.runner_up)} "
            f"({percent(went.elsewhere[went.runner_up])})."
        )
    if went.split_off >= 0.05:
        text += f" In {percent(went.split_off)} it splits off with part of its own cluster."
    if not analysis.structure.present:
        return f"{text} The data shows no structure, so that means little."
    if status in (CORE, UNSTABLE):
        return text
    cluster = reference.labels[item]
    reasons = {
        f"its cluster is {analysis.separation.words[cluster]}": not analysis.can_have_core[cluster],
        f"its stability is below {CORE_STABILITY:.0%}": stability < CORE_STABILITY,
        "it fits its cluster's profile loosely": not analysis.fits[item],
        "it is flagged as moved": times_moved(analysis)[item] > 0,
    }
    return f"{text} It is not core because {joined([why for why, so in reasons.items() if so])}."


def flag_reasons(analysis: Analysis, item: int) -> list[str]:
    """A sentence per comparison that flags it; then those that do not, or give it no label."""
    sentences, passing, silent = [], [], []
    for name, verdict in analysis.verdicts.items():
        other, comparison = analysis.compared[name], verdict.comparison
        if (cluster := int(other.labels[item])) == UNLABELLED:
            silent.append(other.title)
            continue
        at = np.searchsorted(comparison.items, item)
        if not verdict.flags[at]:
            passing.append(other.title)
            continue
        kept, lost, gained, _ = comparison.agreement.local_counts[at]
        verb = "moves it to" if verdict.flags[at] == MOVED else "regroups it in"
        agreement, threshold, p = verdict_numbers(
            comparison.agreement.local[at],
            verdict.local_thresholds[at],
            comparison.local_p_values[at],
            analysis.settings.alpha,
        )
        sentences.append(
            f"{other.title} {verb} {other.place_of(cluster)}, with "
            f"{kept - 1:,} of its {kept + lost - 1:,} cluster mates and {gained:,} from elsewhere: "
            f"local agreement {agreement}, below the threshold of {threshold} (p = {p})."
        )
    rest = {"Not flagged by": passing, "No label in": silent}
    return sentences + [f"{start} {joined(titles)}." for start, titles in rest.items() if titles]
