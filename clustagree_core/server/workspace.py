"""One visitor's data, settings, results and jobs."""

import io
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from clustagree_core._support.cache import Cache
from clustagree_core._support.parallel import Workers
from clustagree_core.errors import InputError
from clustagree_core.judge.thresholds import fewest_runs
from clustagree_core.pipeline.saved.read import is_saved_analysis, open_saved
from clustagree_core.pipeline.settings import Settings
from clustagree_core.pipeline.study import RUNS, Study
from clustagree_core.progress import Progress
from clustagree_core.read.design.design_frame import edited
from clustagree_core.read.formats.annotated_data import implied_settings
from clustagree_core.read.grids.source import Source
from clustagree_core.read.inputs import Inputs, read_inputs
from clustagree_core.read.table import Layout
from clustagree_core.server.jobs import Job, JobQueue
from clustagree_core.server.reading import Attempt
from clustagree_core.server.sizes import size_of

FIRST_K = 6


@dataclass(eq=False)
class Workspace:
    queue: JobQueue
    workers: Workers
    reserve: Callable[["Workspace", int], None]  # makes room for so many more bytes, or raises
    cache: Cache = field(default_factory=Cache)
    study: Study | None = None
    previous: Study | None = None  # the visitor's own data before the present
    attempt: Attempt | None = None  # at reading the latest file
    jobs: dict[str, Job] = field(default_factory=dict)  # the latest of each kind
    last_seen: float = field(default_factory=time.monotonic)
    _names: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by reference key
    _named: str = ""  # the present reference key
    _lock: threading.RLock = field(default_factory=threading.RLock)  # two tabs may act at once

    @property
    def nbytes(self) -> int:
        promised = sum(job.promised_bytes for job in list(self.jobs.values()))
        return size_of([self.study, self.previous, self.attempt, self.cache]) + promised

    def release_old_runs(self) -> bool:
        """The set of runs that was used longest ago, if there is any beside those in use."""
        studies = filter(None, (self.study, self.previous))
        in_use = [study.runs_key for study in studies if problem_with(study) is None]
        return self.cache.release(RUNS, in_use) or bool(
            self.study and self.study.cache.release(RUNS, in_use)
        )

    def open(self, inputs: Inputs, settings: Settings | None = None) -> Study:
        """Start on new data. It is accepted even if it needs other settings to be prepared."""
        self.reserve(self, 3 * inputs.table.values.nbytes)
        implied = implied_settings(inputs.table)
        first_k = _first_k(inputs, implied.get("items", "genes"))
        settings = (settings or Settings(k=first_k)).changed(**implied)
        study = Study(inputs, settings, self.cache, self.workers)
        self._open(study)
        return study

    def open_example(self, inputs: Inputs, settings: Settings) -> None:
        """It has a cache of its own and is never `previous`, so the visitor's work outlasts it."""
        self.reserve(self, 3 * inputs.table.values.nbytes)
        self._open(Study(inputs, settings, Cache(), self.workers))

    def run_example(self, inputs: Inputs, settings: Settings) -> None:
        self.open_example(inputs, settings)
        self.start_runs()

    def load(self, source: Source) -> None:
        """A table, or a saved analysis."""
        if not is_saved_analysis(source.name, source.data):
            self._read(Attempt(source, Layout()), lambda: self.open(read_inputs(source)))
            return
        saved = open_saved(source.name, io.BytesIO(source.data), partial(self.reserve, self))
        study = saved.study(self.cache, self.workers)
        self._open(study.changed(k=study.k), keep_names=True)  # the pages always show a K

    def read_again(self, layout: Layout) -> None:
        """The same file in another way. Settings stay, and so does whatever still applies."""
        if (attempt := self.attempt) is None:
            return
        study, source = self.study, attempt.source

        def read() -> Study:
            if study is None or study.inputs.source is not source:
                return self.open(read_inputs(source, layout))
            return self.open(study.inputs.read_again(layout, study.settings.items), study.settings)

        self._read(Attempt(source, layout), read)

    def _read(self, attempt: Attempt, read: Callable[[], Study]) -> None:
        """A file that is refused stays at hand, beside the study that there was."""
        try:
            self.attempt = replace(attempt, table=read().inputs.table)
        except InputError as error:
            self.attempt = replace(attempt, refusal=str(error))

    def go_back(self) -> None:
        with self._lock:
            if self.previous:
                study, self.previous = self.previous, self._own_study
                self._switch_to(study)

    def change(self, **options: Any) -> None:
        self._try(lambda study: study.changed(**options))

    def change_inputs(self, edit: Callable[[Inputs], Inputs]) -> None:
        self._try(lambda study: replace(study, inputs=edit(study.inputs)))

    def edit_sheet(self, edits: Mapping[int, Mapping[str, object]]) -> None:
        """Accepted even if it cannot be analysed: the next cell's edit may put that right."""
        with self._lock:
            if study := self.study:
                design = edited(study.inputs.design, edits, study.inputs.table)
                self._switch_to(replace(study, inputs=study.inputs.with_design(design)))

    def attach(self, role: str, source: Source | None) -> None:
        """Add one of the files that go with the table, or with None take it away."""
        self.change_inputs(lambda inputs: inputs.with_file(role, source))

    def rename_clusters(self, names: Mapping[int, str]) -> None:
        """By cluster, counted from 0. Blank names are dropped."""
        self.change(names=[f"{at + 1}={name}" for at, name in names.items() if name.strip()])

    def change_items(self, items: str) -> None:
        """Labels and K that were chosen for genes make no sense for samples, nor the reverse."""

        def edit(study: Study) -> Study:
            fresh = replace(study, inputs=replace(study.inputs, labels=()))
            return fresh.changed(items=items, perturbation="auto", k=_first_k(study.inputs, items))

        self._try(edit)

    def start_runs(self) -> None:
        study = self.study
        if study is None or self._under_way(RUNS, study.runs_key):
            return
        study.check()
        nbytes = (
            (study.settings.runs - len(study.runs))
            * len(study.prepared.values)
            * study.runs.itemsize
        )
        self.reserve(self, nbytes)

        def work(progress: Progress) -> None:
            study.run(progress)
            if len(study.runs) >= fewest_runs(study.settings.alpha):
                progress.begin("Scoring")
                study.analysis()

        self.start(RUNS, study.runs_key, work, nbytes)

    def start_cached(self, kind: str, key: str, work: Callable[[Progress], object]) -> None:
        self.start(kind, key, lambda progress: self.cache.get(kind, key, lambda: work(progress)))

    def start(
        self, kind: str, key: str, work: Callable[[Progress], object], nbytes: int = 0
    ) -> None:
        """Queue `work`, unless it is under way already. It supersedes other work of its kind."""
        with self._lock:
            if self._under_way(kind, key):
                return
            self.stop(kind)
            job = Job(key, work, nbytes)
            self.queue.submit(job)
            self.jobs[kind] = job

    def may_start_unasked(self, kind: str, key: str) -> bool:
        """Not after a stop or a failure, nor over another tab's job, which would start again."""
        latest = self.jobs.get(kind)
        return latest is None or not (latest.active or latest.key == key)

    def job(self, kind: str, key: str) -> Job | None:
        job = self.jobs.get(kind)
        return job if job and job.key == key else None

    def stop(self, kind: str) -> None:
        if job := self.jobs.get(kind):
            self.queue.stop(job)

    def stop_all(self) -> None:
        for kind in list(self.jobs):
            self.stop(kind)

    @property
    def _own_study(self) -> Study | None:
        return self.study if self.study and self.study.cache is self.cache else None

    def _under_way(self, kind: str, key: str) -> bool:
        job = self.job(kind, key)
        return job is not None and job.active and not job.progress.stop_requested

    def _open(self, study: Study, *, keep_names: bool = False) -> None:
        with self._lock:
            if (own := self._own_study) and problem_with(own) is None:
                self.previous = own
            self._switch_to(study, keep_names=keep_names)

    def _try(self, edit: Callable[[Study], Study]) -> None:
        """An edit that would break a working study is refused, so that its results survive."""
        with self._lock:
            if self.study is None:
                return
            study = edit(self.study)
            if (problem := problem_with(study)) and problem_with(self.study) is None:
                raise InputError(problem)
            self._switch_to(study)

    def _switch_to(self, study: Study, *, keep_names: bool = False) -> None:
        valid = problem_with(study) is None
        # Names belong to one set of clusters: they leave with it, and come back with it.
        key = study.reference_key if valid else ""
        if key != self._named and not keep_names:
            study = study.changed(names=self._names.get(key, ()))
        inputs = study.inputs
        if not self.attempt or self.attempt.table is not inputs.table:
            source = inputs.source
            self.attempt = Attempt(source, inputs.layout, inputs.table) if source else None
        same_count = self.study and self.study.settings.runs == study.settings.runs
        self.study, self._named, self._names[key] = study, key, tuple(study.settings.names)
        if not (valid and same_count and self.job(RUNS, study.runs_key)):
            self.stop(RUNS)  # no longer what is asked for; the runs so far stay in the cache


def _first_k(inputs: Inputs, items: str) -> int:
    return max(2, min(FIRST_K, len(inputs.table.ids) // 3)) if items == "genes" else 2


def problem_with(study: Study) -> str | None:
    try:
        study.check()
    except InputError as error:
        return str(error)
    return None
