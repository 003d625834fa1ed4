"""How long work reports to whoever waits for it, and learns that it should stop."""

import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field


class StoppedError(Exception):
    """Ends work that was asked to stop and has no use for a partial result."""


COMPILING = "Compiling inner loops, which takes some seconds the first time that each is used"


@dataclass
class Compilation:
    """Kernels compile one at a time in a process, and all work that needs one waits."""

    depth: int = 0  # a kernel compiles those that it calls
    on_first: Callable[[], None] | None = None


COMPILATION = Compilation()


@dataclass
class Progress:
    """Written by the thread that works, and read by any other."""

    on_change: Callable[[Progress], None] | None = None
    step: str = ""  # of a study that goes through the stages several times
    stage: str = "Starting"
    done: int = 0
    total: int = 0
    fraction: float = 0.0  # a stage without a total leaves it where it was
    stop_requested: bool = False
    _began: tuple[float, int] = field(default=(0.0, 0), repr=False)

    def begin(self, stage: str, total: int = 0, done: int = 0) -> None:
        self.stage, self.total, self.done = stage, total, done
        self._began = time.monotonic(), done
        self.advance(0)

    def advance(self, count: int = 1) -> None:
        self.done += count
        if self.total:
            self.fraction = min(1.0, self.done / self.total)
        if self.on_change:
            self.on_change(self)

    def raise_if_stopped(self) -> None:
        if self.stop_requested:
            raise StoppedError

    def __str__(self) -> str:
        text = f"{self.step}. {self.stage}" if self.step else self.stage
        if COMPILATION.depth:
            return f"{text}. {COMPILING}"
        if not self.total:
            return text
        text += f": {self.done:,} of {self.total:,}"
        since, done_then = self._began
        elapsed, done = time.monotonic() - since, self.done
        # The first steps include start-up, and would give a wild figure.
        if done_then + 3 < done < self.total and elapsed > 3:
            left = elapsed * (self.total - done) / (done - done_then)
            text += f", {describe_duration(left)} left"
        return text


# Of the job that this thread does, for steps too deep to be handed it.
CURRENT: ContextVar[Progress | None] = ContextVar("progress", default=None)


def describe_duration(seconds: float) -> str:
    if seconds < 4:
        return "a few seconds"
    if seconds < 90:
        return f"about {round(seconds / 5) * 5} seconds"
    if seconds < 90 * 60:
        return f"about {round(seconds / 60)} minutes"
    return f"about {round(seconds / 3600):,} hours"
