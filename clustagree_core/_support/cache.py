"""Remembering results: one store, and one decorator that keeps a store on an object."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Collection, Hashable
from functools import wraps
from typing import Any, cast
from weakref import WeakValueDictionary

_ABSENT: Any = object()


class Cache:
    """Results by stage and key. Of each stage it holds the latest few, and all that are lasting."""

    def __init__(self, parent: Cache | None = None) -> None:
        self._parent = parent  # read from, never written to
        self._stages: defaultdict[Hashable, OrderedDict[Hashable, Any]] = defaultdict(OrderedDict)
        self._lasting: set[tuple[Hashable, Hashable]] = set()
        self._computing: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Cache, ()  # a copy starts empty

    def get[Result](
        self, stage: Hashable, key: Hashable, compute: Callable[[], Result], keep: int | None = 2
    ) -> Result:
        """A second thread that wants the same result waits for the first."""
        with self._lock:
            computing = self._computing.setdefault((stage, key), threading.RLock())
        with computing:
            result: Result = self.peek(stage, key, _ABSENT)
            if result is _ABSENT:
                result = compute()
                self.put(stage, key, result, keep)
        return result

    def peek(self, stage: Hashable, key: Hashable, absent: Any = None) -> Any:
        with self._lock:
            results = self._stages[stage]
            if key in results:
                results.move_to_end(key)
                return results[key]
        return self._parent.peek(stage, key, absent) if self._parent else absent

    def put(self, stage: Hashable, key: Hashable, result: object, keep: int | None = 2) -> None:
        """With `keep=None` the result is lasting: it leaves only through `release`."""
        with self._lock:
            results = self._stages[stage]
            results[key] = result
            if keep is None:
                self._lasting.add((stage, key))
            else:
                for old in [k for k in results if (stage, k) not in self._lasting][:-keep]:
                    del results[old]

    def release(self, stage: Hashable, spared: Collection[Hashable]) -> bool:
        """Drop the stage's least recently used result, if there is one beside the spared.

        All that is not lasting goes too, since it may hold on to that result.
        """
        with self._lock:
            oldest = next((key for key in self._stages[stage] if key not in spared), None)
            if oldest is None:
                return False
            self._lasting.discard((stage, oldest))
            for name, results in self._stages.items():
                for key in [key for key in results if (name, key) not in self._lasting]:
                    del results[key]
        return True

    def clear(self) -> None:
        with self._lock:
            self._stages.clear()
            self._lasting.clear()

    def results(self) -> list[object]:
        with self._lock:
            return [result for stage in self._stages.values() for result in stage.values()]


def memoised[Function: Callable[..., Any]](function: Function, *, on: str = "") -> Function:
    """Keep the results with the first argument, which must never change, for as long as it lives.

    `on` names an attribute of that argument to keep them with instead.
    """

    @wraps(function)
    def remembered(first: object, *arguments: Hashable) -> Any:
        owner = vars(getattr(first, on) if on else first)
        cache = owner.get("_memo") or owner.setdefault("_memo", Cache())
        return cache.get(function, arguments, lambda: function(first, *arguments), keep=8)

    return cast(Function, remembered)


def memoised_on[Function: Callable[..., Any]](attribute: str) -> Callable[[Function], Function]:
    return lambda function: memoised(function, on=attribute)
