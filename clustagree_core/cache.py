"""Results of the pipeline's stages, kept for one browser session or one call."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import pandas as pd

Result = TypeVar("Result")


class Cache:
    """The latest few results of each stage, under a hash of all that they depend on."""

    def __init__(self, parent: "Cache | None" = None) -> None:
        self._parent = parent  # read from, never written to
        self._stages: defaultdict[str, OrderedDict[str, Any]] = defaultdict(OrderedDict)
        self._computing: WeakValueDictionary[str, Any] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, stage: str, key: str, compute: Callable[[], Result], keep: int = 2) -> Result:
        """A second thread that wants the same result waits for the first."""
        with self._lock:
            computing = self._computing.setdefault(f"{stage} {key}", threading.RLock())
        with computing:
            result: Result | None = self.peek(stage, key)
            if result is None:
                result = compute()
                self.put(stage, key, result, keep)
        return result

    def peek(self, stage: str, key: str) -> Any:
        """The result if it is there, else None."""
        with self._lock:
            results = self._stages[stage]
            if key in results:
                results.move_to_end(key)
                return results[key]
        return self._parent.peek(stage, key) if self._parent else None

    def put(self, stage: str, key: str, result: object, keep: int = 2) -> None:
        with self._lock:
            results = self._stages[stage]
            results[key] = result
            while len(results) > keep:
                results.popitem(last=False)

    @property
    def nbytes(self) -> int:
        with self._lock:
            results = [list(stage.values()) for stage in self._stages.values()]
        return size_of(results)


def size_of(thing: Any, seen: set[int] | None = None) -> int:
    """Roughly the bytes held in `thing`'s arrays, each counted once."""
    seen = set() if seen is None else seen
    if id(thing) in seen or isinstance(thing, str):
        return 0
    seen.add(id(thing))
    if isinstance(thing, bytes):
        return len(thing)
    if isinstance(thing, pd.DataFrame):
        return 16 * int(thing.size)
    if hasattr(thing, "nbytes"):
        return int(thing.nbytes)
    if is_dataclass(thing):
        thing = [getattr(thing, field.name) for field in fields(thing)]
    elif isinstance(thing, dict):
        thing = list(thing.values())
    if not isinstance(thing, list | tuple):
        return 0
    if thing and isinstance(thing[0], str) and len(thing) > 100:  # ids: not worth a visit each
        return 64 * len(thing)
    return sum(size_of(part, seen) for part in thing)
