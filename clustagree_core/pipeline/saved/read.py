"""Opening a saved study. Nothing in the file is trusted, and nothing in it is executed."""

import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import numpy as np
import pandas as pd
from msgspec.structs import asdict
from numpy.typing import NDArray

from clustagree_core._support.cache import Cache
from clustagree_core._support.parallel import Workers
from clustagree_core._support.wording import Caution
from clustagree_core.errors import InputError
from clustagree_core.pipeline.saved import manifest
from clustagree_core.pipeline.saved.edits import refuse_if_edited
from clustagree_core.pipeline.saved.upgrade import from_version_1, note_of_version_1
from clustagree_core.pipeline.settings import Settings
from clustagree_core.pipeline.stored import Stored
from clustagree_core.pipeline.study import Study
from clustagree_core.prepare.prepared import Prepared
from clustagree_core.prepare.scatter import Scatter
from clustagree_core.read.design.sample_sheet import SampleSheet
from clustagree_core.read.gene_sets.reader import GeneSets
from clustagree_core.read.inputs import Inputs
from clustagree_core.read.table import Table

MAX_UNPACKED_BYTES = 4 * 10**9
MAX_MANIFEST_BYTES = 300 * 10**6
_LABELS = np.uint8, np.int16
_ZIP_HEADER = 30  # bytes before the name of a zip's first member
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    MemoryError,
    RuntimeError,
    msgspec.MsgspecError,
    OSError,
)


@dataclass(frozen=True, eq=False)
class Saved:
    inputs: Inputs
    settings: Settings
    stored: Stored | None

    def study(self, cache: Cache, workers: Workers) -> Study:
        study = Study(self.inputs, self.settings, cache, workers)
        if self.stored:
            study.restore(self.stored)
        return study


def is_saved_analysis(name: str, start: bytes) -> bool:
    """By its name, or by its first bytes if it was renamed."""
    named = name.lower().endswith(manifest.ENDING)
    return named or start.startswith(manifest.MANIFEST.encode(), _ZIP_HEADER)


def open_saved(
    name: str, file: BinaryIO | Path, reserve: Callable[[int], None] = lambda nbytes: None
) -> Saved:
    """`reserve` hears how many bytes will be unpacked before they are, and may refuse."""
    try:
        with zipfile.ZipFile(file) as archive:
            description = _read_manifest(name, archive)
            reserve(sum(member.file_size for member in archive.infolist()))
            refuse_if_edited(name, description, archive)
            return _rebuild(description, archive)
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(
            f"{name} is damaged, incomplete or not a saved analysis. Copy or save it again."
        ) from None


def _read_manifest(name: str, archive: zipfile.ZipFile) -> manifest.Manifest:
    foreign = InputError(f"{name} is not a saved analysis. Choose a file that ClustAgree saved.")
    if manifest.MANIFEST not in archive.namelist():
        raise foreign
    too_large = sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES
    if too_large or archive.getinfo(manifest.MANIFEST).file_size > MAX_MANIFEST_BYTES:
        raise InputError(
            f"{name} is too large: the limit is {MAX_UNPACKED_BYTES / 1e9:g} GB unpacked, of which "
            f"{MAX_MANIFEST_BYTES / 1e6:g} MB of text. Save it with fewer runs or genes."
        )
    with archive.open(manifest.MANIFEST) as member:
        text = member.read(MAX_MANIFEST_BYTES)
    try:
        header = msgspec.json.decode(text, type=manifest.Header)
    except msgspec.ValidationError:
        raise foreign from None
    if header.format != manifest.FORMAT:
        raise foreign
    if header.version > manifest.VERSION:
        raise InputError(
            f"{name} was saved by a newer ClustAgree, in format {header.version}; this one reads "
            f"up to format {manifest.VERSION}. Upgrade ClustAgree to open it."
        )
    return _with_cautions(msgspec.json.decode(text, type=manifest.Manifest))


def _with_cautions(saved: manifest.Manifest) -> manifest.Manifest:
    def typed(notes: tuple[str, ...]) -> tuple[str, ...]:
        if saved.version == 1:
            return tuple(map(note_of_version_1, notes))
        return tuple(Caution(note) if note in saved.cautions else note for note in notes)

    if saved.prepared:
        saved.prepared.steps = typed(saved.prepared.steps)
    saved.table.notes = typed(saved.table.notes)
    if saved.samples:
        saved.samples.notes = typed(saved.samples.notes)
    saved.labels = tuple(
        each if isinstance(each, str) else replace(each, notes=typed(each.notes))
        for each in saved.labels
    )
    saved.genes = saved.genes and replace(saved.genes, notes=typed(saved.genes.notes))
    return saved


def _rebuild(saved: manifest.Manifest, archive: zipfile.ZipFile) -> Saved:
    def array(name: str, dtype: type | tuple[type, ...], *shape: int | None) -> NDArray[Any]:
        with archive.open(f"{name}.npy") as member:
            found = np.lib.format.read_array(member, allow_pickle=False)
        sizes = zip(found.shape, shape, strict=True)
        _require(
            issubclass(found.dtype.type, dtype)
            and all(wanted in (None, size) for size, wanted in sizes)
        )
        _require(name in ("table", "tests") or found.dtype.kind != "f" or np.isfinite(found).all())
        return found

    settings = Settings().changed(**saved.settings)
    inputs = _inputs(
        saved, array("table", np.float64, len(saved.table.ids), len(saved.table.columns))
    )
    if saved.prepared is None or saved.structure is None:
        return Saved(inputs, settings, None)
    table = inputs.table
    ids = np.array(table.ids if settings.items == "genes" else table.columns, object)
    kept = array("kept", np.int64, None)
    _require(
        len(saved.prepared.notes) == len(ids) > kept.max() and (np.diff(kept, prepend=-1) > 0).all()
    )
    shape = len(kept), len(saved.prepared.features.samples)
    scatter, names = None, saved.prepared.tests
    if saved.prepared.freedom > 0:
        scatter = Scatter(
            offsets=array("offsets", np.float64, *shape),
            deviations=array("deviations", np.float64, *shape),
            residuals=array("residuals", np.float64, len(kept), None),
            freedom=saved.prepared.freedom,
        )
    prepared = Prepared(
        features=saved.prepared.features,
        notes=np.array(saved.prepared.notes, object),
        steps=saved.prepared.steps,
        scale=saved.prepared.scale,
        size_factors=saved.prepared.size_factors,
        items=settings.items,
        standardized=settings.standardize,
        input_ids=ids,
        kept=kept,
        values=array("values", np.float64, *shape),
        noise=array("noise", np.float64, *shape) if "noise.npy" in archive.namelist() else None,
        scatter=scatter,
        tests=dict(zip(names, array("tests", np.float64, len(names), len(ids)), strict=True))
        if names
        else {},
        spreads=array("spreads", np.float64, len(kept))
        if saved.version > 1
        else np.ones(len(kept)),
    )
    labels = array("clusterings", _LABELS, len(saved.clustered), len(kept)).astype(np.intp)
    refused = {method: InputError(reason) for method, reason in saved.refused.items()}
    clusterings = dict(zip(saved.clustered, labels, strict=True)) | refused
    runs = array("runs", _LABELS, None, len(kept))
    if saved.separation:
        reference = labels[saved.clustered.index(saved.settings["reference"])]
        _require(len(saved.separation.words) == len(np.unique(reference[reference >= 0])))
    stored = Stored(prepared, clusterings, saved.structure, saved.separation, runs, saved.sigma)
    if saved.version == 1:
        stored = from_version_1(stored, inputs, settings)
    return Saved(inputs, settings, stored)


def _inputs(saved: manifest.Manifest, values: NDArray[Any]) -> Inputs:
    n_rows, n_columns = values.shape
    frames = {
        "row_annotations": _frame(saved.table.row_annotations, n_rows),
        "column_annotations": _frame(saved.table.column_annotations, n_columns),
    }
    sheet = None
    if part := saved.samples:
        _require(tuple(part.design.names) == saved.table.columns)
        sheet = SampleSheet(**asdict(part) | {"annotations": _frame(part.annotations, n_columns)})
    sets = GeneSets(saved.gene_sets or {}, saved.gene_aliases, saved.gene_set_notes)
    return Inputs(
        table=Table(**asdict(saved.table) | frames, values=values),
        layout=saved.layout,
        labels=saved.labels,
        samples=sheet,
        block=saved.block,
        genes=saved.genes,
        gene_sets=sets if sets.members else None,
        descriptions=None if saved.descriptions is None else _frame(saved.descriptions, n_rows),
        origins=saved.origins,
    )


def _frame(columns: manifest.Columns, n_rows: int) -> pd.DataFrame:
    return pd.DataFrame(columns, index=pd.RangeIndex(n_rows), dtype="str")


def _require(consistent: object) -> None:
    if not consistent:
        raise ValueError("the parts of the file do not fit together")
