"""The reference and the compared clusterings, numbered once for every page, figure and file."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Texts
from clustagree_core._support.hashing import fingerprint
from clustagree_core.agreement.matching import (
    UNLABELLED,
    cluster_means,
    match_to_reference,
    number_reference,
)
from clustagree_core.agreement.pairwise import encode_labels
from clustagree_core.errors import InputError
from clustagree_core.prepare.prepared import Prepared
from clustagree_core.read.inputs import Inputs

MAX_CLASSES = 1000
USUALLY_UNASSIGNED = ("-1", "0", "grey", "gray", "noise", "none", "unassigned", "unknown", "other")


@dataclass(frozen=True, kw_only=True, eq=False)
class Clustering:
    name: str  # in files: the method as typed, the label column, or the label file's stem
    title: str  # in sentences and figures
    labels: Ints  # for each analysed item, from 0 or UNLABELLED; users see them from 1
    cluster_names: dict[int, str] = field(default_factory=dict)  # the user's, or outside labels'
    outside: bool = False  # given by the user, not made by a method

    def __post_init__(self) -> None:
        self.labels.setflags(write=False)

    @cached_property
    def key(self) -> str:
        return fingerprint(self.labels)

    @cached_property
    def clusters(self) -> list[int]:
        return [label for label in np.unique(self.labels).tolist() if label != UNLABELLED]

    def name_of(self, cluster: int) -> str:
        if cluster not in self.cluster_names:
            return "" if cluster == UNLABELLED else str(cluster + 1)
        name = self.cluster_names[cluster]
        return name if self.outside else f"{cluster + 1} ({name})"

    def place_of(self, cluster: int) -> str:
        """How a sentence about this clustering refers to one of its clusters."""
        return f"“{self.name_of(cluster)}”" if self.outside else f"its cluster {cluster + 1}"

    def item_names(self) -> Texts:
        """Each item's cluster as users see it."""
        names = [self.name_of(cluster) for cluster in range(UNLABELLED, self.labels.max() + 1)]
        return np.array(names, object)[self.labels - UNLABELLED]

    def only(self, rows: Ints) -> Self:
        return replace(self, labels=self.labels[rows])

    def reordered(self, order: Sequence[int]) -> Self:
        """`order` has every cluster once."""
        numbers = np.append(np.argsort(order), UNLABELLED)  # the last place takes the unlabelled
        names = {at: self.cluster_names[c] for at, c in enumerate(order) if c in self.cluster_names}
        return replace(self, labels=numbers[self.labels], cluster_names=names)

    def centres(self, values: Floats) -> Floats:
        """One mean profile for each of `clusters`."""
        known = self.labels != UNLABELLED
        return cluster_means(values[known], np.searchsorted(self.clusters, self.labels[known]))


def as_reference(name: str, title: str, labels: Ints, prepared: Prepared) -> Clustering:
    timed = prepared.features.ordered
    values = prepared.values[:, np.argsort(prepared.features.times, kind="stable")]
    return Clustering(
        name=name, title=title, labels=number_reference(values, labels, by_peak=timed)
    )


def from_method(name: str, title: str, labels: Ints, reference: Clustering) -> Clustering:
    return Clustering(name=name, title=title, labels=match_to_reference(reference.labels, labels))


def outside_labels(
    inputs: Inputs, prepared: Prepared, unassigned: Collection[str]
) -> list[tuple[str, Ints, list[object]]]:
    named = (inputs.labels_of(each, prepared.items) for each in inputs.labels)
    return [(name, *_encode_outside(name, own, prepared, unassigned)) for name, own in named]


def _encode_outside(
    name: str, labels: Sequence[str], prepared: Prepared, unassigned: Collection[str]
) -> tuple[Ints, list[object]]:
    """Codes for the analysed items, from one label for each item of the input."""
    blank = {label.casefold() for label in unassigned}
    own = np.array(labels, object)[prepared.kept]
    codes, classes = encode_labels("" if label.casefold() in blank else label for label in own)
    if (codes != UNLABELLED).sum() < 2:
        raise InputError(
            f"Fewer than two of the analysed {prepared.items} have a label in {name!r}. "
            "Choose labels that cover them."
        )
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"{name!r} has {len(classes):,} different labels, and the limit is {MAX_CLASSES:,}. "
            "Choose a column of classes, not of names or measurements."
        )
    return codes, classes


def from_outside(
    name: str, codes: Ints, classes: list[object], reference: Clustering
) -> Clustering:
    labels = match_to_reference(reference.labels, codes)
    code_of = np.full(labels.max() + 2, UNLABELLED)  # the last place takes the unlabelled
    code_of[labels] = codes
    names = {at: str(classes[code]) for at, code in enumerate(code_of) if code != UNLABELLED}
    return Clustering(name=name, title=name, labels=labels, cluster_names=names, outside=True)
