"""How much memory a workspace holds."""

import numpy as np
import pandas as pd

from clustagree_core._support.cache import Cache

_CELL_BYTES, _NAME_BYTES, _FEW = 16, 64, 200


def size_of(root: object) -> int:
    """Roughly the bytes that `root` keeps alive in arrays, tables and texts, each counted once."""
    total, waiting, seen = 0, [root], {}
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen:
            continue
        seen[id(thing)] = thing  # held, so that its id is not used again
        match thing:
            case np.ndarray(base=np.ndarray() as base):
                waiting.append(base)
            case np.ndarray():
                total += thing.nbytes
            case bytes():
                total += len(thing)
            case pd.DataFrame():
                total += _CELL_BYTES * int(thing.size)
            case list() | tuple() | frozenset() if (
                len(thing) > _FEW
            ):  # names: not worth a visit each
                total += _NAME_BYTES * len(thing)
            case list() | tuple():
                waiting += thing
            case dict():
                waiting += list(thing.values())
            case Cache():
                waiting += thing.results()
            case _ if type(thing).__module__.startswith("clustagree_core"):
                waiting += list(getattr(thing, "__dict__", {}).values())
    return total
