"""Robust clusters (Swift et al. 2004): groups of items that the methods agree on."""

import math
from collections import Counter
from string import ascii_lowercase

import numpy as np

from clustagree_core._support.cache import memoised, memoised_on
from clustagree_core.interpret.voting import Groups, agreed_groups
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.clustering import Clustering


def votes_needed(analysis: Analysis) -> int:
    return math.ceil(analysis.settings.share * len(analysis.clusterings) - 1e-9)


@memoised
def robust_clusters(analysis: Analysis) -> Clustering:
    """Each is named after its reference cluster: 3, or 3a and 3b when that holds two."""
    groups, given = _groups(analysis), analysis.reference.cluster_names
    parts, seen, names = Counter(groups.parents.values()), Counter[int](), {}
    for cluster, parent in groups.parents.items():
        letter = ascii_lowercase[seen[parent]] if parts[parent] > 1 else ""
        seen[parent] += 1
        names[cluster] = f"{parent + 1}{letter}" + (
            f" ({given[parent]})" if parent in given else ""
        )
    return Clustering(
        name="robust",
        title="Robust clusters",
        labels=groups.labels,
        cluster_names=names,
        outside=True,  # so that the names stand by themselves
    )


def robust_parents(analysis: Analysis) -> dict[int, int]:
    """Each robust cluster's reference cluster, in the order of their names."""
    return dict(sorted(_groups(analysis).parents.items(), key=lambda pair: pair[1]))


def _groups(analysis: Analysis) -> Groups:
    return _vote(analysis, analysis.settings.share)


@memoised_on("scores")
def _vote(analysis: Analysis, share: float) -> Groups:
    return agreed_groups(np.column_stack([each.labels for each in analysis.clusterings]), share)
