"""A workspace's history on disk: saved analyses, and a small file that lists the steps."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from clustagree_core._support.cache import Cache, memoised
from clustagree_core._support.hashing import fingerprint
from clustagree_core._support.parallel import Workers
from clustagree_core.pipeline.saved.manifest import ENDING
from clustagree_core.pipeline.saved.read import open_saved
from clustagree_core.pipeline.saved.write import to_saved
from clustagree_core.pipeline.study import RUNS, Study
from clustagree_core.read.grids.source import Source
from clustagree_core.server.history import History, Record, Step
from clustagree_core.server.naming import Name
from clustagree_core.server.store import STATE, Store


class _State(msgspec.Struct, kw_only=True):
    version: int = 1
    steps: list[tuple[Record, list[int], bool]]  # with places among `names`, and `is_named`
    n_aside: int  # so many of the steps, at the start
    names: list[Name]
    runs: dict[str, tuple[str, int]]
    running: bool


@dataclass(eq=False)
class Archive:
    store: Store
    folder: Path
    runs: dict[str, tuple[str, int]] = field(default_factory=dict)  # by key: the file, how many

    def read(self) -> tuple[History, bool]:
        """The history, and whether runs were under way."""
        try:
            state = msgspec.json.decode((self.folder / STATE).read_bytes(), type=_State)
        except OSError, msgspec.MsgspecError:
            return History(), False
        steps = [
            Step(record, tuple(state.names[at] for at in names), is_named=is_named)
            for record, names, is_named in state.steps
        ]
        self.runs = state.runs
        return History(steps[state.n_aside :], steps[: state.n_aside]), state.running

    def write(self, history: History, *, running: bool) -> None:
        steps = [*history.aside, *history.steps]
        for step in steps[::-1]:
            if study := step.study:
                self._write_data(step.record, study)
        keys = {step.record.runs_key for step in steps}
        self.runs = {key: found for key, found in self.runs.items() if key in keys}
        names = list(dict.fromkeys(name for step in steps for name in step.names))
        state = _State(
            steps=[(s.record, list(map(names.index, s.names)), s.is_named) for s in steps],
            n_aside=len(history.aside),
            names=names,
            runs=self.runs,
            running=running,
        )
        used = {file for file, _ in self.runs.values()}
        used |= {name for step in steps for name in (step.record.file, step.record.source)}
        if steps:
            self.store.write(self.folder, STATE, msgspec.json.encode(state))
        self.store.keep_only(self.folder, {STATE, *used} if steps else ())

    def n_runs(self, key: str) -> int:
        return self.runs.get(key, ("", 0))[1]

    def study(
        self, record: Record, cache: Cache, workers: Workers, reserve: Callable[[int], None]
    ) -> Study:
        study = open_saved(record.title, self.folder / record.file, reserve).study(cache, workers)
        source = _unpacked(self.folder / record.source) if record.source else None
        study = replace(study, inputs=replace(study.inputs, source=source))
        return study.changed(**record.settings)

    def restore_runs(self, key: str, like: Study, reserve: Callable[[int], None]) -> None:
        """Into the study's cache, if the disk has more of them than that does."""
        if self.n_runs(key) > _held(like, key):
            saved = open_saved("The kept runs", self.folder / self.runs[key][0], reserve)
            saved.study(like.cache, like.workers)

    def _write_data(self, record: Record, study: Study) -> None:
        """The inputs once; and each set of runs whenever it has grown."""
        inputs, key = study.inputs, record.runs_key
        if (count := _held(study, key)) > self.n_runs(key):
            name = f"runs-{key[:24]}{ENDING}"
            self.store.write(self.folder, name, to_saved(study))
            self.runs[key] = name, count
        if not record.file:
            if source := inputs.source:
                record.source = self._once(f"source-{_key(source)}.zip", lambda: _packed(source))
            key = fingerprint(inputs.key, inputs.annotations_key, inputs.layout, inputs.samples)
            record.file = self._once(
                f"inputs-{key[:24]}{ENDING}", lambda: to_saved(study, results=False)
            )

    def _once(self, name: str, build: Callable[[], bytes]) -> str:
        if not (self.folder / name).exists():
            self.store.write(self.folder, name, build())
        return name


def _held(study: Study, key: str) -> int:
    store = study.cache.peek(RUNS, key)
    return 0 if store is None else len(store.labels)


@memoised
def _key(source: Source) -> str:
    parts = source.parts or [source]
    return fingerprint(*(piece for part in parts for piece in (part.name, part.data)))[:24]


def _packed(source: Source) -> bytes:
    parts, file = source.parts or [source], io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("names.json", msgspec.json.encode([part.name for part in parts]))
        for number, part in enumerate(parts):
            archive.writestr(str(number), part.data)
    return file.getvalue()


def _unpacked(path: Path) -> Source | None:
    """Without it, the analysis opens all the same."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = enumerate(msgspec.json.decode(archive.read("names.json")))
            return Source.of_several([Source(name, archive.read(str(at))) for at, name in names])
    except OSError, zipfile.BadZipFile:
        return None
