"""The present study and those before it, each in memory or on disk."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from clustagree_core._support.cache import Cache
from clustagree_core._support.parallel import Workers
from clustagree_core._support.wording import listed
from clustagree_core.pipeline.stages import Fit
from clustagree_core.pipeline.study import RUNS, Study
from clustagree_core.read.inputs import Inputs
from clustagree_core.server import naming
from clustagree_core.server.archive import Archive
from clustagree_core.server.changes import describe, problem_with
from clustagree_core.server.history import History, Record, Step


@dataclass(eq=False)
class Timeline:
    """Its workspace holds a lock around every call."""

    cache: Cache
    workers: Workers
    make_room: Callable[[int], None]  # for so many more bytes, or raises
    tell: Callable[[str], None]
    archive: Archive | None
    history: History = field(default_factory=History)

    @property
    def study(self) -> Study | None:
        if (step := self.history.present) is None:
            return None
        study = self._in_memory(step)
        awaited = not step.is_named and step.record.runs_key
        if awaited and isinstance(study.fit_so_far(study.reference_choice), Fit):
            self._name_clusters(step, study)
        return step.study

    def begin(self, study: Study) -> None:
        table = study.inputs.table
        names = naming.renamed((), study) if study.settings.names else ()
        self._add(study, table.key[:24], f"loading {table.name}", names, True)

    def advance(self, study: Study) -> None:
        old, step = self.study, self.history.present
        assert old
        assert step
        if not (change := describe(old, study)):
            return
        names, is_named = step.names, step.is_named
        if old.settings.order and _reference_key(study) != _reference_key(old):
            study = study.changed(order=None)  # it was an order of other clusters
        if study.settings.names != old.settings.names:
            names, is_named = naming.renamed(names, study), True
        elif names and _reference_key(study) != _reference_key(old):
            study, is_named = study.changed(names=()), False
        self._add(study, step.record.analysis, change, names, is_named)

    def undo(self) -> None:
        self._fetch_runs(self.history.steps[-2])  # before anything changes, as it may fail
        self.history.undo()

    def reopen(self, analysis: str) -> None:
        """Go to the latest state of something that was loaded here."""
        step = self.history.latest_of_each().get(analysis)
        if step and step is not self.history.present:
            change = f"opening {step.record.title}"
            self._add(self._in_memory(step), analysis, change, step.names, step.is_named)

    def last_with(self, wanted: Callable[[dict[str, Any]], bool]) -> Study | None:
        """The latest state of the present analysis whose settings pass."""
        own = self.history.steps[-1].record.analysis
        steps = (step for step in self.history.all if step.record.analysis == own)
        return next((self._in_memory(s) for s in steps if wanted(s.record.settings)), None)

    def earlier_inputs(self) -> list[Inputs]:
        """Of the present analysis, the latest first, as far as they are in memory."""
        own = self.history.steps[-1].record.analysis
        return [s.study.inputs for s in self.history.all if s.study and s.record.analysis == own]

    def release(self, *, saved: bool, present_too: bool) -> bool:
        """Free some memory: what is `saved` on disk, and the runs that were used longest ago."""
        present = None if saved and present_too else self.history.present
        held = [step for step in self.history.all if step.study and step is not present and saved]
        for step in held:
            step.study = None
        if present is None and held:
            self.cache.clear()
        released = self.cache.release(RUNS, [present.record.runs_key] if present else [])
        if released and not saved:
            self.tell("Memory ran short, so the runs of some earlier settings were let go.")
        return released or bool(held)

    def _add(
        self, study: Study, analysis: str, change: str, names: tuple[naming.Name, ...], named: bool
    ) -> None:
        record = Record(
            analysis=analysis,
            title=study.inputs.table.name,
            change=change,
            settings=study.settings.options(),
            runs_key=study.runs_key if problem_with(study) is None else "",
            time=time.time(),
        )
        self._fetch_runs(step := Step(record, names, study, named))
        self.history.add(step)

    def _fetch_runs(self, step: Step) -> None:
        study = self._in_memory(step)
        if self.archive:
            self.archive.restore_runs(step.record.runs_key, study, self.make_room)

    def _in_memory(self, step: Step) -> Study:
        if step.study is None:
            assert self.archive
            study = self.archive.study(step.record, self.cache, self.workers, self.make_room)
            self.archive.restore_runs(step.record.runs_key, study, self.make_room)
            step.study = study
        return step.study

    def _name_clusters(self, step: Step, study: Study) -> None:
        found = naming.matched(step.names, study)
        step.study = study.changed(
            names=study.names_option({at: n.text for at, n in found.items()})
        )
        step.is_named, step.record.settings = True, step.study.settings.options()
        ids = set(study.prepared.input_ids)  # names of genes' clusters are no loss among samples
        own = {name.text for name in step.names if not name.members.isdisjoint(ids)}
        if waiting := own - {n.text for n in found.values()}:
            self.tell(
                f"No cluster now has the members of {listed(sorted(waiting))}. A name comes back "
                "when its members do."
            )


def _reference_key(study: Study) -> str:
    return "" if problem_with(study) else study.reference_key
