"""Saving a study."""

import io
import zipfile

import msgspec
import numpy as np
import pandas as pd

from clustagree_core import __version__
from clustagree_core._support.wording import Caution
from clustagree_core.errors import InputError
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.saved import manifest
from clustagree_core.pipeline.stored import Stored
from clustagree_core.pipeline.study import Study


def to_saved(of: Study | Analysis) -> bytes:
    stored = of.stored if isinstance(of, Analysis) else of.stored()
    prepared = stored.prepared
    clustered = {
        m: labels for m, labels in stored.clusterings.items() if not isinstance(labels, InputError)
    }
    arrays = {
        "table": of.inputs.table.values,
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
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        description = _describe(of, stored, list(clustered))
        archive.writestr(manifest.MANIFEST, msgspec.json.encode(description, enc_hook=_plain))
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    return file.getvalue()


def _describe(of: Study | Analysis, stored: Stored, clustered: list[str]) -> manifest.Manifest:
    inputs, table, prepared = of.inputs, of.inputs.table, stored.prepared
    sheet = inputs.samples
    return manifest.Manifest(
        manifest.FORMAT,
        manifest.VERSION,
        written_by=__version__,
        settings=of.settings.options(),
        table=manifest.TablePart(
            name=table.name,
            format=table.format,
            id_column=table.id_column,
            ids=table.ids,
            columns=table.columns,
            row_annotations=_columns(table.row_annotations),
            column_annotations=_columns(table.column_annotations),
            skipped=table.skipped,
            notes=table.notes,
            intensities=table.intensities,
        ),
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
        prepared=manifest.PreparedPart(
            features=prepared.features,
            notes=prepared.notes.tolist(),
            steps=prepared.steps,
            scale=prepared.scale,
            size_factors=prepared.size_factors,
            tests=tuple(prepared.tests),
            freedom=prepared.scatter.freedom if prepared.scatter else 0,
        ),
        structure=stored.structure,
        separation=stored.separation,
        sigma=stored.sigma,
        cautions=[note for note in (*inputs.notes, *prepared.steps) if isinstance(note, Caution)],
        clustered=clustered,
        refused={m: str(why) for m, why in stored.clusterings.items() if m not in clustered},
    )


def _columns(frame: pd.DataFrame) -> manifest.Columns:
    return {str(name): cells.tolist() for name, cells in frame.items()}


def _plain(value: np.generic | Caution) -> object:
    return str(value) if isinstance(value, Caution) else value.item()
