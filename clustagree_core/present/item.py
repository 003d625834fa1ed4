"""One gene or sample: where the runs take it, whom it stays with, and why it was flagged."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Floats
from clustagree_core._support.cache import memoised
from clustagree_core._support.wording import joined
from clustagree_core.agreement.matching import UNLABELLED
from clustagree_core.interpret.screen import times_moved
from clustagree_core.judge.verdict import CORE, CORE_STABILITY, MOVED, UNSTABLE
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.common import percent, runs_phrase, sampled_runs

COMPANIONS = 8
_SYMBOLS = re.compile(r"(?i).*symbol|(external.)?(gene.?)?name|gene")


@dataclass(frozen=True, eq=False)
class Destinations:
    """Shares of all runs. With the item's stability, they add up to 1."""

    elsewhere: Floats  # for each reference cluster; 0 for the item's own
    split_off: float  # in a smaller part of its own cluster

    @property
    def runner_up(self) -> int | None:
        return int(self.elsewhere.argmax()) if self.elsewhere.any() else None


def destinations(analysis: Analysis, item: int) -> Destinations:
    """When an item leaves its cluster, it goes to the one that most of its new fellows are from."""
    tables, own = analysis.baseline.tables, analysis.reference.labels[item]
    landed = analysis.runs[:, item]
    fellows = tables[np.arange(len(tables)), :, landed].astype(np.int32)
    fellows[landed == UNLABELLED] = 0
    fellows = fellows[fellows[:, own] <= analysis.baseline.sizes[own] / 2]
    fellows[:, own] = np.maximum(fellows[:, own] - 1, 0)  # less the item itself
    went = np.where(fellows.max(axis=1) > fellows[:, own], fellows.argmax(axis=1), own)
    shares = np.bincount(went, minlength=tables.shape[1]) / len(tables)
    split_off, shares[own] = float(shares[own]), 0
    return Destinations(shares, split_off)


def companion_table(analysis: Analysis, item: int) -> pd.DataFrame:
    """The items that share its cluster most often. Of equals, the most alike come first."""
    runs, values = sampled_runs(analysis), analysis.prepared.values
    clustered = runs[runs[:, item] >= 0]
    together = (clustered == clustered[:, [item]]).sum(axis=0, dtype=np.min_scalar_type(len(runs)))
    together[item] = 0
    least = np.sort(together, kind="stable")[-COMPANIONS:][0]
    best = np.flatnonzero(together >= max(1, least))
    distances = ((values[best] - values[item]) ** 2).sum(axis=1)
    best = best[np.lexsort([distances, -together[best].astype(int)])[:COMPANIONS]]
    clusters = map(analysis.reference.name_of, analysis.reference.labels[best].tolist())
    columns = {"Companion": analysis.prepared.ids[best], "Together": together[best] / len(runs)}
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
        f"{reference.name_of(int(reference.labels[item]))} in {percent(stability)} of runs."
    )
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
    just = "just " * (percent(stability) == percent(CORE_STABILITY))
    reasons = {
        f"its cluster is {analysis.separation.words[cluster]}": not analysis.can_have_core[cluster],
        f"its stability is {just}below {CORE_STABILITY:.0%}": stability < CORE_STABILITY,
        "it fits its cluster's profile loosely": not analysis.fits[item],
        "it is flagged as moved": times_moved(analysis)[item] > 0,
    }
    return f"{text} It is not core because {joined([why for why, so in reasons.items() if so])}."


def flag_reasons(analysis: Analysis, item: int) -> list[str]:
    """A sentence for each comparison that flags it, then one each for the rest and the silent."""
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
        sentences.append(
            f"{other.title} {verb} {other.place_of(cluster)}, with "
            f"{kept - 1:,} of its {kept + lost - 1:,} cluster mates and {gained:,} from elsewhere: "
            f"local agreement {comparison.agreement.local[at]:.3f}, below the threshold of "
            f"{verdict.local_thresholds[at]:.3f} (p = {comparison.local_p_values[at]:.2g})."
        )
    rest = {"Not flagged by": passing, "No label in": silent}
    return sentences + [f"{start} {joined(titles)}." for start, titles in rest.items() if titles]
