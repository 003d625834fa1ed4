"""Every cluster against every gene set.

Clusters, by their number from 1, and the background are masks over the catalogue's genes. Tables
have a row for a cluster and a set that share a gene, indexed by the set's position.
"""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Floats, Ints, Mask
from clustagree_core.interpret.enrichment.catalogue import Catalogue
from clustagree_core.interpret.enrichment.significance import FDR, benjamini_hochberg, upper_tail

BEST_LISTED = 100  # sets of each cluster that are listed even if they are not significant


class Overlaps(NamedTuple):
    table: pd.DataFrame
    n_tests: int
    n_unlisted: int  # pairs that share a gene but have no row


def overlap_table(catalogue: Catalogue, clusters: Mapping[int, Mask], background: Mask) -> Overlaps:
    """The significant and the best, by cluster and then by p, with the shared genes."""
    table, n_tests, n_unlisted = _tests(catalogue, clusters, background, BEST_LISTED)
    names = [
        text
        for cluster, genes in clusters.items()
        for text in _shared(catalogue, genes & background, table.index[table["cluster"] == cluster])
    ]
    table = _named_in_order(catalogue, table.assign(genes=pd.array(names, "str")))
    return Overlaps(table, n_tests, n_unlisted)


def significant_overlaps(
    catalogue: Catalogue, clusters: Mapping[int, Mask], background: Mask
) -> pd.DataFrame:
    """The significant rows of `overlap_table` without the genes, which take most of its time."""
    return _named_in_order(catalogue, _tests(catalogue, clusters, background, best=0).table)


def only_significant(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["adjusted_p"] <= FDR]


def _tests(
    catalogue: Catalogue, clusters: Mapping[int, Mask], background: Mask, best: int
) -> Overlaps:
    """In the order of the clusters and then of the sets."""
    inside = np.array(list(clusters.values())) & background
    set_sizes, total = background.astype(int) @ catalogue.members, int(background.sum())
    counts, cluster_sizes = catalogue.count_in_sets(inside), inside.sum(axis=1)
    row, at = np.nonzero(counts)
    overlap, size = counts[row, at], cluster_sizes[row]
    n_tests = int(np.count_nonzero(set_sizes) * np.count_nonzero(cluster_sizes))
    p_values = _p_values(overlap, set_sizes[at], size, total)
    adjusted = benjamini_hochberg(p_values, n_tests)
    listed = adjusted <= FDR
    for start, stop in pairwise(np.searchsorted(row, range(len(clusters) + 1)) if best else ()):
        listed[start + np.argsort(p_values[start:stop], kind="stable")[:best]] = True
    row, at, overlap, size = row[listed], at[listed], overlap[listed], size[listed]
    columns = {
        "cluster": np.array(list(clusters))[row],
        "overlap": overlap,
        "cluster_size": size,
        "set_size": set_sizes[at],
        "background_size": total,
        "fold": overlap / size * total / set_sizes[at],
        "p_value": p_values[listed],
        "adjusted_p": adjusted[listed],
    }
    return Overlaps(pd.DataFrame(columns, index=at), n_tests, len(listed) - len(at))


def _p_values(overlap: Ints, set_size: Ints, cluster_size: Ints, total: int) -> Floats:
    """Hypergeometric p-values, computed once for each distinct triple of counts."""
    shape = (total + 1,) * 3
    which, distinct = pd.factorize(np.ravel_multi_index((overlap, set_size, cluster_size), shape))
    overlap, set_size, cluster_size = np.unravel_index(distinct, shape)
    return np.asarray(upper_tail(overlap, set_size, cluster_size, total)[which])


def _shared(catalogue: Catalogue, genes: Mask, sets: pd.Index) -> list[str]:
    by_set = catalogue.members[np.flatnonzero(genes)][:, sets].tocsc()
    names, edges = catalogue.genes[genes][by_set.indices].tolist(), by_set.indptr
    return [", ".join(names[a:b]) for a, b in pairwise(edges.tolist())]


def _named_in_order(catalogue: Catalogue, table: pd.DataFrame) -> pd.DataFrame:
    table.insert(1, "set", pd.array(catalogue.sets, "str")[table.index])
    table.insert(2, "kind", pd.array(catalogue.kinds, "str")[table.index])
    return table.sort_values(["cluster", "p_value", "set"], kind="stable")
