"""The whole analysis in one call."""

from dataclasses import asdict
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

from clustagree_core.analysis import Study
from clustagree_core.inputs import FilePath, load_inputs
from clustagree_core.parallel import Workers
from clustagree_core.prepare.scale import detect_scale
from clustagree_core.progress import Progress
from clustagree_core.result import Analysis
from clustagree_core.settings import Settings

_READING_OPTIONS = signature(load_inputs).parameters.keys() - {"data", "items"}


def assess(data: FilePath | pd.DataFrame, k: int, **options: Any) -> Analysis:
    """Judge other clusterings of `data` against how far noise alone moves the reference.

    `data` is a file or a data frame with genes in rows. The options are those of
    `clustagree assess`, with underscores: `compare=["pam"]`, `labels="class"`, `runs=1000`.
    The result's `summary` and `items` hold what the command writes. Raises `InputError`.
    """
    study = open_study(data, k=k, **options)
    study.run(Progress())
    return study.analysis()


def open_study(
    data: FilePath | pd.DataFrame, *, workers: int | None = None, **options: Any
) -> Study:
    """Read and check everything, but run nothing yet."""
    reading = {name: options.pop(name) for name in _READING_OPTIONS if name in options}
    settings, cores = Settings.from_options(**options), Workers(workers)
    inputs = load_inputs(data, items=settings.preparation.items, **reading)
    study = Study(inputs, settings, workers=cores)
    study.check()
    return study


def inspect_file(data: FilePath | pd.DataFrame, **options: Any) -> dict[str, Any]:
    """How a file is read, without analysing it."""
    inputs = load_inputs(data, **options)
    table = inputs.table
    return {
        "format": table.format,
        "n_rows": len(table.ids),
        "n_columns": len(table.columns),
        "id_column": table.id_column,
        "first_ids": list(table.ids[:5]),
        "columns": list(table.columns),
        "annotations": [*inputs.annotations("genes").columns],
        "sample_annotations": [*inputs.annotations("samples").columns],
        "sheets": list(table.sheets),
        "scale": detect_scale(table.values),
        "n_missing": int(np.isnan(table.values).sum()),
        "time_unit": inputs.design.time_unit,
        "design": [asdict(sample) for sample in inputs.design.samples],
        "notes": [*inputs.notes[1:], *filter(None, [table.doubt])],
    }
