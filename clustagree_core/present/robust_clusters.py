"""Tables, sentences and legends about the robust clusters."""

import numpy as np
import pandas as pd

from clustagree_core._support.cache import memoised
from clustagree_core._support.wording import counted
from clustagree_core.agreement.matching import UNLABELLED
from clustagree_core.interpret.differences import has_partial_labels
from clustagree_core.interpret.members import is_core
from clustagree_core.interpret.robust_clusters import robust_clusters, robust_parents, votes_needed
from clustagree_core.interpret.voting import MIN_SIZE
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.overviews import MAX_PANELS


def share_choices(analysis: Analysis) -> dict[float, str]:
    """Choices for the setting `share`: one for each possible majority, and the current value."""
    count = len(analysis.clusterings)
    shares = {needed: needed / count for needed in range(count // 2 + 1, count + 1)}
    shares[votes_needed(analysis)] = analysis.settings.share
    return {shares[needed]: f"{needed} of {count}" for needed in sorted(shares)}


@memoised
def robust_table(analysis: Analysis) -> pd.DataFrame:
    """A row for each robust cluster, and a last one for the items in none."""
    robust, core = robust_clusters(analysis), is_core(analysis)
    rows = []
    for cluster in [*robust_parents(analysis), UNLABELLED]:
        if len(items := np.flatnonzero(robust.labels == cluster)):
            name, stability = robust.name_of(cluster), analysis.baseline.stability[items].mean()
            rows.append((name or "unassigned", len(items), int(core[items].sum()), stability))
    return pd.DataFrame(rows, columns=["Robust cluster", "Size", "Core", "Stability"])


def robust_items(analysis: Analysis) -> pd.DataFrame:
    robust = robust_clusters(analysis)
    names = robust.item_names() if robust.clusters else ""
    return pd.DataFrame({"id": analysis.prepared.ids, "robust_cluster": names})


def robust_sentence(analysis: Analysis) -> str:
    if not analysis.compared:
        return "Robust clusters need a second clustering to compare with the reference."
    robust, count, needed = (
        robust_clusters(analysis),
        len(analysis.clusterings),
        votes_needed(analysis),
    )
    everyone = "Both" if count == 2 else f"All {count}"
    who = everyone if needed == count else f"At least {needed} of the {count}"
    total, left = len(robust.labels), int((robust.labels == UNLABELLED).sum())
    return (
        f"{who} clusterings agree on {counted(len(robust.clusters), 'robust cluster')}, with "
        f"{total - left:,} of {total:,} {analysis.prepared.items}"
        + (f"; {left:,} {'is' if left == 1 else 'are'} left unassigned." if left else ".")
        + ("" if analysis.structure.present else " But the data shows no structure.")
    )


def robust_legend(analysis: Analysis) -> str:
    items = analysis.prepared.items
    abstaining = f" A clustering has no vote on {items} that it does not label."
    return (
        f"A robust cluster has at least {MIN_SIZE} {items} and a tenth of the reference cluster "
        "that it is named after. Parts of one cluster get letters."
        + (abstaining if has_partial_labels(analysis) else "")
    )


def robust_profiles_legend(analysis: Analysis) -> str:
    many = len(robust_clusters(analysis).clusters) > MAX_PANELS
    return (
        f"The mean of each {f'of the first {MAX_PANELS}' if many else 'robust cluster'}, and the "
        f"band that holds 80% of its {analysis.prepared.items}."
    )
