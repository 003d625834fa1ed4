"""Finding one table's genes in another."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from clustagree_core._support.arrays import Floats
from clustagree_core.read.name_lists import unversioned
from clustagree_core.read.names import match_names


def values_of_genes(
    wanted: Sequence[str], ids: Sequence[str], values: Floats, *, add: bool
) -> Floats:
    """A row of `values` for each wanted gene, and NaN for one that is not among `ids`.

    An id that repeats equally often on both sides is paired in order. Several rows for one wanted
    gene are added or averaged. Other repeats cannot be paired, and count as missing.
    """
    if len(set(map(unversioned, wanted)) & set(map(unversioned, ids))) > len({*wanted} & {*ids}):
        wanted, ids = ([unversioned(name) for name in names] for names in (wanted, ids))
    ours, theirs = _rows_by_id(wanted), _rows_by_id(ids)
    found, sources = np.full((len(wanted), values.shape[1]), np.nan), np.full(len(wanted), -1)
    for name, spelling in match_names(ours, theirs).items():
        targets, rows = ours[name], theirs[spelling]
        if len(targets) == len(rows):
            sources[targets] = rows
        elif len(targets) == 1:
            measured = np.isfinite(values[rows]).sum(axis=0)
            divisors = np.where(measured, 1 if add else measured, np.nan)
            found[targets] = np.nansum(values[rows], axis=0) / divisors
    found[sources >= 0] = values[sources[sources >= 0]]
    return found


def _rows_by_id(ids: Sequence[str]) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for row, name in enumerate(ids):
        rows[name].append(row)
    return rows
