"""Cluster names belong to the clusters' members, and go where those go."""

from collections.abc import Sequence
from typing import NamedTuple

from clustagree_core.pipeline.study import Study

SAME_CLUSTER = 0.75  # Jaccard index


class Name(NamedTuple):
    text: str
    members: frozenset[str]


def matched(names: Sequence[Name], study: Study) -> dict[int, Name]:
    """For each cluster that has one, the name whose members are most nearly its own."""
    found = {}
    for cluster, members in _members(study).items():
        likeness = {n: len(n.members & members) / len(n.members | members) for n in names}
        if likeness and likeness[best := max(likeness, key=likeness.__getitem__)] >= SAME_CLUSTER:
            found[cluster] = best
    return found


def renamed(names: Sequence[Name], study: Study) -> tuple[Name, ...]:
    """The study's own names, and of the others those that wait for other clusters."""
    members, waiting = _members(study), list(names)
    while taken := matched(waiting, study).values():
        waiting = [name for name in waiting if name not in taken]
    given = study.reference.cluster_names.items()
    return (*(Name(text, members[at]) for at, text in given if at in members), *waiting)


def _members(study: Study) -> dict[int, frozenset[str]]:
    reference, ids = study.reference, study.prepared.ids
    return {at: frozenset(ids[reference.labels == at]) for at in reference.clusters}
