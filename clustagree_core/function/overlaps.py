"""Every cluster against every gene set."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import pandas as pd

from clustagree_core.arrays import Mask
from clustagree_core.function.catalogue import Catalogue
from clustagree_core.function.significance import benjamini_hochberg, upper_tail


def overlap_table(
    catalogue: Catalogue, clusters: Mapping[int, Mask], background: Mask
) -> tuple[pd.DataFrame, int]:
    """A row for each overlap, by cluster and then by p; and the number of tests behind them.

    Clusters and the background are masks over the catalogue's genes.
    """
    set_sizes, total = background.astype(int) @ catalogue.members, int(background.sum())
    inside = {cluster: genes & background for cluster, genes in clusters.items()}
    table = pd.concat(_overlaps(catalogue, cluster, genes) for cluster, genes in inside.items())
    overlap, size = table["overlap"].to_numpy(), table["cluster_size"].to_numpy()
    at = table.index.to_numpy()
    n_tests = int(np.count_nonzero(set_sizes) * sum(genes.any() for genes in inside.values()))
    p_values = upper_tail(overlap, set_sizes[at], size, total)
    table = table.assign(
        set_size=set_sizes[at],
        background_size=total,
        fold=overlap / size * total / set_sizes[at],
        p_value=p_values,
        adjusted_p=benjamini_hochberg(p_values, n_tests),
    )
    table["genes"] = table.pop("genes")  # the long column goes last
    order = ["cluster", "p_value", "set"]
    return table.sort_values(order, kind="stable", ignore_index=True), n_tests


def _overlaps(catalogue: Catalogue, cluster: int, genes: Mask) -> pd.DataFrame:
    """Indexed by the sets' positions."""
    by_set = catalogue.members[np.flatnonzero(genes)].tocsc()
    counts, names = np.diff(by_set.indptr), catalogue.genes[genes][by_set.indices].tolist()
    met = np.flatnonzero(counts)
    edges = np.unique(by_set.indptr).tolist()
    columns = {
        "cluster": cluster + 1,
        "set": pd.array(catalogue.sets[met], "str"),
        "kind": pd.array(catalogue.kinds[met], "str"),
        "overlap": counts[met].astype(int),
        "cluster_size": int(genes.sum()),
        "genes": pd.array([", ".join(names[a:b]) for a, b in pairwise(edges)], "str"),
    }
    return pd.DataFrame(columns, index=met)
