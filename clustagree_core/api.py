"""The whole analysis in one call."""

import io
import os
from dataclasses import asdict, replace
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np

from clustagree_core._support.parallel import Workers
from clustagree_core.errors import InputError
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.cache import Cache
from clustagree_core.pipeline.saved.read import is_saved_analysis, open_saved
from clustagree_core.pipeline.settings import Settings
from clustagree_core.pipeline.study import Study
from clustagree_core.prepare.scale import detect_scale
from clustagree_core.progress import Progress
from clustagree_core.read.arguments import Tabular, load_inputs

_READING_OPTIONS = signature(load_inputs).parameters.keys() - {"data", "items"}


def assess(data: Tabular, k: int | None = None, **options: Any) -> Analysis:
    """Judge other clusterings of `data` against how far noise alone moves the reference.

    `data` is a file or a data frame with genes in rows, or a saved analysis. The options are those
    of `clustagree assess`, with underscores: `compare=["pam"]`, `labels="class"`, `runs=1000`.
    The result's `summary` and `items` hold what the command writes. Raises `InputError`.
    """
    study = open_study(data, **options if k is None else options | {"k": k})
    study.run(Progress())
    return study.analysis()


def open_study(
    data: Tabular,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    **options: Any,
) -> Study:
    """Read and check everything, but run nothing yet.

    Of a saved analysis, the options change the settings, and `fresh` discards the results.
    """
    reading = {name: options.pop(name) for name in _READING_OPTIONS if name in options}
    cores = Workers(workers, scheduler=scheduler)
    if isinstance(data, str | os.PathLike) and _is_saved(Path(data)):
        study = _reopen(Path(data), cores, fresh, reading, options)
    elif "k" not in options:
        raise InputError("Give the number of clusters (--k). 'clustagree choose-k' suggests one.")
    else:
        settings = Settings.from_options(**options)
        inputs = load_inputs(data, items=settings.preparation.items, **reading)
        study = Study(inputs, settings, workers=cores)
    study.check()
    k, last_named = study.settings.k, max(study.settings.cluster_names, default=0) + 1
    if last_named > k and not study.reference_choice.chooses_k:
        raise InputError(f"There is no cluster {last_named} to name: K is {k}.")
    return study


def inspect_file(data: Tabular, **options: Any) -> dict[str, Any]:
    """How a file is read, without analysing it."""
    saved = isinstance(data, str | os.PathLike) and _is_saved(Path(data))
    inputs = open_study(data, **options).inputs if saved else load_inputs(data, **options)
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


def _is_saved(path: Path) -> bool:
    try:
        with path.open("rb") if path.is_file() else io.BytesIO() as file:
            start = file.read(100)
    except OSError:  # the reader explains it
        return False
    return bool(start) and is_saved_analysis(path.name, start)


def _reopen(
    path: Path, workers: Workers, fresh: bool, reading: dict[str, Any], options: dict[str, Any]
) -> Study:
    saved = open_saved(path.name, path)
    before = saved.study(Cache(), workers)
    study = before.changed(**options)
    inputs = load_inputs(saved.inputs, items=study.settings.preparation.items, **reading)
    study = replace(study, inputs=inputs, cache=Cache() if fresh else before.cache)
    renumbered = "names" not in options and study.reference_key != before.reference_key
    return study.changed(names=()) if renumbered else study
