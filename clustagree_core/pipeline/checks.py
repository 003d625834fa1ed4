"""Refusing at once what would fail after long work."""

from clustagree_core.errors import InputError
from clustagree_core.methods.base import MAX_CLUSTERS, MethodChoice
from clustagree_core.prepare.prepared import Prepared

MAX_STORED_BYTES = 2 * 10**9


def check_clusterable(prepared: Prepared, choice: MethodChoice, k: int | None) -> None:
    choice.check_size(len(prepared.values), prepared.items)
    check_k_given(choice, k)
    check_k(prepared, choice, k)


def check_k_given(choice: MethodChoice, k: int | None) -> None:
    if k is None and not choice.chooses_k:
        raise InputError("Give the number of clusters (--k). 'clustagree choose-k' suggests one.")


def check_k(prepared: Prepared, choice: MethodChoice, k: int | None) -> None:
    if k and not choice.chooses_k and choice.n_clusters(k) > prepared.n_distinct:
        raise InputError(
            f"K is {choice.n_clusters(k)}, but there are only {prepared.n_distinct} "
            f"{prepared.items} with distinct profiles. Choose a K of at most "
            f"{prepared.n_distinct}, or add data."
        )


def check_can_match(choice: MethodChoice, n_clusters: int) -> None:
    if n_clusters > MAX_CLUSTERS:
        raise InputError(
            f"{choice.title} makes at most {MAX_CLUSTERS} clusters, and the reference has "
            f"{n_clusters:,}."
        )


def check_room(prepared: Prepared, choice: MethodChoice, runs: int, n_clusters: int = 0) -> None:
    """A run is kept as a label for each item, and scored as a table of clusters x clusters."""
    n_items, items = len(prepared.values), prepared.items
    most = MAX_STORED_BYTES // max(n_items * choice.label_type.itemsize, 2 * n_clusters**2)
    if runs > most:
        raise InputError(
            f"At most {most:,} runs of {n_items:,} {items} can be stored. Ask for fewer runs, or "
            f"filter the {items}."
        )
