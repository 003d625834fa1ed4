"""Results of the pipeline's stages, kept for one browser session or one call."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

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

    def results(self) -> list[object]:
        with self._lock:
            return [result for stage in self._stages.values() for result in stage.values()]
