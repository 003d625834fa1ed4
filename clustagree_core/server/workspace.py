"""One visitor's data, settings and results, and every change that they can make to them."""

import io
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from clustagree_core._support.parallel import Workers
from clustagree_core._support.wording import joined
from clustagree_core.errors import InputError
from clustagree_core.judge.thresholds import fewest_runs
from clustagree_core.pipeline.saved.read import is_saved_analysis, open_saved
from clustagree_core.pipeline.settings import Settings
from clustagree_core.pipeline.study import RUNS, Study
from clustagree_core.progress import Progress
from clustagree_core.read.carrying import lost
from clustagree_core.read.design.design_frame import edited
from clustagree_core.read.formats.annotated_data import implied_settings
from clustagree_core.read.grids.source import Source
from clustagree_core.read.inputs import Inputs, read_inputs
from clustagree_core.read.table import Layout
from clustagree_core.server import changes
from clustagree_core.server.archive import Archive
from clustagree_core.server.changes import problem_with
from clustagree_core.server.errands import Errands
from clustagree_core.server.jobs import JobQueue
from clustagree_core.server.keeper import Keeper
from clustagree_core.server.reading import Attempt
from clustagree_core.server.sizes import size_of
from clustagree_core.server.timeline import Timeline


class Workspace(Errands):
    def __init__(
        self,
        queue: JobQueue,
        workers: Workers,
        reserve: Callable[[Workspace, int], None],
        archive: Archive | None,
        changed: threading.Event,
    ) -> None:
        """`reserve` makes room for so many more bytes, or raises. `changed` wakes the saver."""
        super().__init__(queue)
        self.workers, self.make_room = workers, partial(reserve, self)
        self.notices: list[str] = []  # what the last change dropped, stopped or undid
        self.timeline = Timeline(self.cache, workers, self.make_room, self.notices.append, archive)
        self.keeper = Keeper(archive, changed)
        self.last_seen = time.monotonic()
        self._attempt: Attempt | None = None
        self._resumed_at: int | None = None

    @property
    def study(self) -> Study | None:
        with self._lock:
            return self.timeline.study

    # Loading

    def open(self, inputs: Inputs, settings: Settings | None = None) -> Study:
        """Start on new data. It is accepted even if it needs other settings to be prepared."""
        self.make_room(3 * inputs.table.values.nbytes)
        implied = implied_settings(inputs.table)
        first_k = changes.first_k(inputs, implied.get("items", "genes"))
        settings = (settings or Settings(k=first_k)).changed(**implied)
        self._begin(study := Study(inputs, settings, self.cache, self.workers))
        return study

    def run_example(self, inputs: Inputs, settings: Settings) -> None:
        self.open(inputs, settings)
        self.start_runs()

    def load(self, source: Source) -> None:
        """A table, or a saved analysis."""
        if not is_saved_analysis(source.name, source.data):
            self._read(Attempt(source, Layout()), lambda: self.open(read_inputs(source)))
            return
        saved = open_saved(source.name, io.BytesIO(source.data), self.make_room)
        study = saved.study(self.cache, self.workers)
        self._begin(study.changed(k=study.k))  # the pages always show a K

    @property
    def attempt(self) -> Attempt | None:
        """At reading the file that was last refused, or else the one that is open."""
        if self._attempt is None and (study := self.study) and (source := study.inputs.source):
            self._attempt = Attempt(source, study.inputs.layout, study.inputs.table)
        return self._attempt

    def read_again(self, layout: Layout) -> None:
        """The same file in another way, with all that still applies."""
        if (attempt := self.attempt) is None:
            return
        study, source = self.study, attempt.source
        if layout.sheet is None and attempt.table and len(attempt.table.sheets) > 1:
            layout = replace(layout, sheet=attempt.table.sheet)

        def read() -> None:
            if study is None or study.inputs.source is not source:
                self.open(read_inputs(source, layout))
                return
            self.make_room(3 * study.inputs.table.values.nbytes)
            earlier = self.timeline.earlier_inputs()
            new = changes.with_layout(study, layout, earlier)
            self._advance(new)
            self._tell_dropped(
                [*lost(study.inputs, new.inputs), *changes.changed_settings(study, new)]
            )

        self._read(Attempt(source, layout), read)

    # Changing

    def change(self, **options: Any) -> None:
        self._try(lambda study: changes.with_settings(study, options))

    def change_inputs(self, edit: Callable[[Inputs], Inputs]) -> None:
        self._try(lambda study: changes.with_inputs(study, edit(study.inputs)))

    def attach(self, role: str, source: Source | None) -> None:
        """Add one of the files that go with the table, or with None take it away."""
        self.change_inputs(lambda inputs: inputs.with_file(role, source))

    def edit_sheet(self, edits: Mapping[int, Mapping[str, object]]) -> None:
        """Accepted even if it cannot be analysed: the next cell's edit may put that right."""
        with self._lock:
            if study := self.study:
                design = edited(study.inputs.design, edits, study.inputs.table)
                self._advance(replace(study, inputs=study.inputs.with_design(design)))

    def rename_clusters(self, names: Mapping[int, str]) -> None:
        """By cluster, counted from 0. Blank names are dropped."""
        if study := self.study:
            self.change(names=study.names_option(names))

    def change_items(self, items: str) -> None:
        with self._lock:
            if (old := self.study) is None or old.settings.items == items:
                return
            before = self.timeline.last_with(lambda settings: settings["items"] == items)
            self._try(lambda study: changes.with_items(study, items, before))
            if self.study and (aside := list(lost(old.inputs, self.study.inputs))):
                self.notices.append(f"Until you switch back, this sets aside {joined(aside)}.")

    # Running

    def start_runs(self) -> None:
        study = self.study
        if study is None or self._under_way(RUNS, study.runs_key):
            return
        study.check()
        missing = study.wanted_runs - len(study.runs)
        self.make_room(nbytes := missing * len(study.prepared.values) * study.runs.itemsize)

        def work(progress: Progress) -> None:
            try:
                study.run(progress)
                if len(study.runs) >= fewest_runs(study.settings.alpha):
                    progress.begin("Scoring")
                    study.analysis()
            finally:
                self.keeper.note_change()

        self.start(RUNS, study.runs_key, work, nbytes)
        self.keeper.note_change()

    # Going back

    @property
    def undoable(self) -> str:
        """The change that `undo` would take back, if there is one."""
        steps = self.timeline.history.steps
        return steps[-1].record.change if len(steps) > 1 else ""

    def undo(self) -> None:
        with self._moving():
            if change := self.undoable:
                self.timeline.undo()
                self.notices.append(f"Undid {change}.")

    def reopen(self, analysis: str) -> None:
        with self._moving():
            self.timeline.reopen(analysis)

    def delete(self, analysis: str) -> None:
        with self._lock:
            history, self._attempt = self.timeline.history, None
            history.remove(analysis)
            self.notices[:] = ["An analysis was deleted."]
            if history.present is None:
                self.stop_all()
            if not history.all:
                self.cache.clear()
        self.save()

    # For the registry

    def read_archive(self) -> bool:
        """Returns whether runs were cut short."""
        assert self.timeline.archive
        self.timeline.history, running = self.timeline.archive.read()
        return running

    def resume(self) -> None:
        with suppress(InputError):  # the page will offer them
            if study := self.study:
                self._resumed_at = len(study.runs)
                self.start_runs()

    def save(self) -> None:
        self.keeper.save(self.timeline.history, self._would_resume)

    def close(self) -> None:
        self.save()
        self.keeper.closed = True  # or stopping would be saved as the user's wish
        self.stop_all()

    @property
    def nbytes(self) -> int:
        promised = sum(job.promised_bytes for job in list(self.jobs.values()))
        return size_of([self.timeline.history, self._attempt, self.cache]) + promised

    def release(self, *, present_too: bool) -> bool:
        """Returns whether that freed any memory."""
        if not self._lock.acquire(blocking=False):  # its visitor may be waiting for the registry
            return False
        try:
            self.save()
            if present_too and self._attempt and not self._attempt.refusal:
                self._attempt = None
            return self.timeline.release(saved=self.keeper.is_on_disk, present_too=present_too)
        finally:
            self._lock.release()

    def _would_resume(self) -> bool:
        """Not twice from the same place, in case it was these runs that ended the server."""
        step = self.timeline.history.present
        if not (step and step.study and self._under_way(RUNS, step.record.runs_key)):
            return False
        return len(step.study.runs) != self._resumed_at

    @contextmanager
    def _moving(self) -> Iterator[None]:
        """Around every change of study. Runs under way go on if they are still wanted."""
        with self._lock:
            step, stale = self.timeline.history.present, len(self.notices)
            old = step and step.study
            yield
            if self.timeline.history.present is step:
                return
            del self.notices[:stale]
            self.keeper.note_change()
            study = self.study
            if not (old and study and old.inputs.table is study.inputs.table):
                self._attempt = None
            if step and old and study and step.record.runs_key:
                self._carry_runs(old, study)

    def _carry_runs(self, old: Study, study: Study) -> None:
        running = self._under_way(RUNS, old.runs_key)
        broken = problem_with(study) is not None
        if broken or study.runs_key != old.runs_key:
            self.stop(RUNS)
            if running or (len(old.runs) and (broken or not len(study.runs))):
                self.notices.append(
                    f"{'That stopped the runs. ' * running}The {len(old.runs):,} earlier runs do "
                    "not fit this change. Undo brings them back."
                )
        elif running and study.settings.runs != old.settings.runs:
            self.stop(RUNS)
            if len(study.runs) < study.wanted_runs:
                self.start_runs()

    def _advance(self, study: Study) -> None:
        with self._moving():
            self.timeline.advance(study)

    def _begin(self, study: Study) -> None:
        with self._moving():
            self.timeline.begin(study)

    def _read(self, attempt: Attempt, read: Callable[[], object]) -> None:
        """A file that is refused stays at hand, beside the study that there was."""
        with self._lock:
            try:
                read()
            except InputError as error:
                self._attempt = replace(attempt, refusal=str(error))

    def _try(self, edit: Callable[[Study], Study]) -> None:
        """An edit that would break a working study is refused, so that its results survive."""
        with self._lock:
            if (old := self.study) is None:
                return
            study = edit(old)
            if (problem := problem_with(study)) and problem_with(old) is None:
                raise InputError(problem)
            self._advance(study)

    def _tell_dropped(self, parts: list[str]) -> None:
        if parts:
            self.notices.append(
                f"Dropped what does not apply to the table as it is now read: {joined(parts)}. "
                "Undo brings that back."
            )
