"""Saving a study."""

import io
import zipfile
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clustagree_core import __version__
from clustagree_core._support.wording import Caution
from clustagree_core.errors import InputError
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.saved import manifest
from clustagree_core.pipeline.saved.edits import with_digests
from clustagree_core.pipeline.stored import Stored
from clustagree_core.pipeline.study import Study


def to_saved(of: Study | Analysis, *, results: bool = True) -> bytes:
    """Without `results`, it also takes a study that cannot be prepared."""
    description, arrays = _describe(of), {"table": of.inputs.table.values}
    if results:
        arrays |= _add_results(description, of.stored if isinstance(of, Analysis) else of.stored())
    file, description = io.BytesIO(), with_digests(description)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(manifest.MANIFEST, msgspec.json.encode(description, enc_hook=_plain))
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    return file.getvalue()


def _add_results(description: manifest.Manifest, stored: Stored) -> dict[str, NDArray[Any]]:
    """Returns their arrays."""
    prepared, found = stored.prepared, stored.clusterings
    clustered = {m: labels for m, labels in found.items() if not isinstance(labels, InputError)}
    description.prepared = manifest.PreparedPart(
        features=prepared.features,
        notes=prepared.notes.tolist(),
        steps=prepared.steps,
        scale=prepared.scale,
        size_factors=prepared.size_factors,
        tests=tuple(prepared.tests),
        freedom=prepared.scatter.freedom if prepared.scatter else 0,
    )
    description.structure, description.separation = stored.structure, stored.separation
    description.sigma, description.clustered = stored.sigma, list(clustered)
    description.refused = {m: str(why) for m, why in found.items() if m not in clustered}
    description.cautions += [step for step in prepared.steps if isinstance(step, Caution)]
    arrays: dict[str, NDArray[Any]] = {
        "values": prepared.values,
        "spreads": prepared.spreads,
        "tests": np.array(list(prepared.tests.values())).reshape(-1, len(prepared.input_ids)),
        "kept": prepared.kept.astype(np.int64),
        "clusterings": np.array(list(clustered.values()), np.int16).reshape(-1, len(prepared.kept)),
        "runs": stored.runs,
    }
    if prepared.noise is not None:
        arrays["noise"] = prepared.noise
    if scatter := prepared.scatter:
        arrays |= {name: getattr(scatter, name) for name in manifest.SCATTER_ARRAYS}
    return arrays


def _describe(of: Study | Analysis) -> manifest.Manifest:
    inputs, table, sheet = of.inputs, of.inputs.table, of.inputs.samples
    parts = {name: getattr(table, name) for name in manifest.TablePart.__struct_fields__}
    parts |= {name: _columns(parts[name]) for name in ("row_annotations", "column_annotations")}
    return manifest.Manifest(
        manifest.FORMAT,
        manifest.VERSION,
        written_by=__version__,
        settings=of.settings.options(),
        table=manifest.TablePart(**parts),
        layout=inputs.layout,
        origins=dict(inputs.origins),
        labels=inputs.labels,
        samples=None
        if sheet is None
        else manifest.SheetPart(
            design=sheet.design,
            annotations=_columns(sheet.annotations),
            notes=sheet.notes,
            edited=sheet.edited,
        ),
        block=inputs.block,
        genes=inputs.genes,
        gene_sets=dict(inputs.gene_sets.members) if inputs.gene_sets else None,
        gene_aliases=dict(inputs.gene_sets.aliases) if inputs.gene_sets else {},
        gene_set_notes=inputs.gene_sets.notes if inputs.gene_sets else (),
        descriptions=None if inputs.descriptions is None else _columns(inputs.descriptions),
        cautions=[note for note in inputs.notes if isinstance(note, Caution)],
    )


def _columns(frame: pd.DataFrame) -> manifest.Columns:
    return {str(name): cells.tolist() for name, cells in frame.items()}


def _plain(value: np.generic | Caution) -> object:
    return str(value) if isinstance(value, Caution) else value.item()
