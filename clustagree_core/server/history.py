"""The states that a workspace has been in."""

import time
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from clustagree_core.pipeline.study import Study
from clustagree_core.server.naming import Name

MOST_STEPS = 20


class Record(Struct, kw_only=True):
    """What is known of a state without its data."""

    analysis: str  # the same for all states of one loaded file
    title: str
    change: str  # that led to it, to follow "Undo"
    settings: dict[str, Any]
    runs_key: str  # empty if it cannot be run
    time: float
    file: str = ""  # the saved analysis that holds its inputs, once there is one
    source: str = ""  # the copy of the file that they were read from


@dataclass(eq=False)
class Step:
    record: Record
    names: tuple[Name, ...]
    study: Study | None = None  # None while it is only on disk
    is_named: bool = True  # whether `names` have been matched to its clusters


@dataclass(eq=False)
class History:
    steps: list[Step] = field(default_factory=list)  # the last is the present
    aside: list[Step] = field(default_factory=list)  # undone or too old, but worth keeping

    @property
    def present(self) -> Step | None:
        return self.steps[-1] if self.steps else None

    @property
    def all(self) -> list[Step]:
        """The latest first."""
        return [*self.steps[::-1], *self.aside[::-1]]

    def latest_of_each(self) -> dict[str, Step]:
        """By analysis."""
        return {step.record.analysis: step for step in self.all[::-1]}

    def add(self, step: Step) -> None:
        self.steps.append(step)
        if len(self.steps) > MOST_STEPS + 1:
            self._set_aside(self.steps.pop(0))

    def undo(self) -> None:
        self._set_aside(self.steps.pop())
        self.steps[-1].record.time = time.time()

    def remove(self, analysis: str) -> None:
        if self.present and self.present.record.analysis == analysis:
            self.aside, self.steps = self.aside + self.steps, []  # no other takes its place unasked
        self.steps = [step for step in self.steps if step.record.analysis != analysis]
        self.aside = [step for step in self.aside if step.record.analysis != analysis]

    def _set_aside(self, step: Step) -> None:
        """Only one step is kept for each set of runs, and the last of each analysis always."""
        same = step.record.analysis, step.record.runs_key
        others = [s for s in self.aside if (s.record.analysis, s.record.runs_key) != same]
        self.aside = [*others, step]
        needed = {*self.latest_of_each().values(), *self.aside[-MOST_STEPS:]}
        self.aside = [each for each in self.aside if each in needed]
