"""Columns without an order of their own, grouped by their conditions."""

import re
from itertools import groupby

import numpy as np

from clustagree_core._support.arrays import Ints
from clustagree_core.prepare.prepared import Prepared

Groups = tuple[tuple[str, slice], ...]
_PART = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?")


def by_condition(prepared: Prepared, columns: Ints) -> Ints:
    """The same columns, with replicates side by side."""
    if prepared.features.ordered:
        return columns
    conditions = _conditions(prepared, columns)
    return columns[np.argsort([conditions.index(name) for name in conditions], kind="stable")]


def column_groups(prepared: Prepared, columns: Ints, room: int) -> Groups:
    """The conditions, if they have replicates.

    Where there is no `room` to name each, those that begin alike are one group, such as a
    nutrient at several growth rates.
    """
    if prepared.items == "samples":
        return ()
    conditions = _conditions(prepared, columns)
    whole = _stretches(conditions)
    if len(whole) > room:
        ends = [[part.end() for part in _PART.finditer(name)] or [0] for name in conditions]
        for parts in range(max(map(len, ends)) - 1, 0, -1):
            stems = [name[: at[:parts][-1]] for name, at in zip(conditions, ends, strict=True)]
            if 1 < len(groups := _stretches(stems)) == len(set(stems)) <= min(room, len(whole) / 2):
                return groups
    return whole if 1 < len(whole) < len(columns) else ()


def _conditions(prepared: Prepared, columns: Ints) -> list[str]:
    design = prepared.features
    return [
        (s.condition if s.time is None else f"{s.condition} {s.time:g} {design.time_unit}").strip()
        or s.name
        for s in design.take(columns.tolist()).samples
    ]


def _stretches(names: list[str]) -> Groups:
    runs = ((name, list(at)) for name, at in groupby(range(len(names)), names.__getitem__))
    return tuple((name, slice(at[0], at[-1] + 1)) for name, at in runs)
