"""The Python interface: a whole question in one call."""

import io
import os
import warnings
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from clustagree_core._support.cache import Cache
from clustagree_core._support.options import declared
from clustagree_core._support.parallel import Workers
from clustagree_core._support.wording import Caution, marked
from clustagree_core.errors import InputError, InputWarning
from clustagree_core.methods import parse_method
from clustagree_core.methods.own import OwnMethod
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.keywords import Keywords, SweepKeywords, takes
from clustagree_core.pipeline.saved.read import is_saved_analysis, open_saved
from clustagree_core.pipeline.settings import Settings
from clustagree_core.pipeline.stages import Fit
from clustagree_core.pipeline.study import Study
from clustagree_core.prepare.scale import detect_scale
from clustagree_core.present.prediction import Prediction, prediction_of
from clustagree_core.progress import Progress
from clustagree_core.read.arguments import Data, load_inputs, load_labels
from clustagree_core.read.formats.annotated_data import implied_settings
from clustagree_core.read.reading import LAYOUT_OPTIONS, FilePath, Labels, Reading
from clustagree_core.studies.sweep import Sweep, sweep


@takes(Keywords)
def assess(data: Data, k: int | None = None, **options: Any) -> Analysis:
    """Judge a clustering, and others beside it, against how far chance alone moves it.

    Parameters
    ----------
    data : path, pandas.DataFrame, array or AnnData
        A table with genes in rows, or a saved analysis, whose settings the options then change.
    {options}

    Returns
    -------
    Analysis

    Raises
    ------
    InputError
        For bad data or options. The message names the cause and the fix.

    Warns
    -----
    InputWarning
        When the data may have been misread, or a compared method gave no clustering.

    Examples
    --------
    >>> import numpy as np
    >>> truth = np.arange(90) % 3
    >>> values = np.eye(3, 8)[truth] + np.random.default_rng(0).normal(0, 0.05, (90, 8))
    >>> result = assess(values, 3, labels=truth, runs=99)
    >>> result
    <Analysis of 90 genes in 3 clusters by k-means, 99 runs; 90 core; labels: agree>
    >>> result.summary["separation"]
    ['separate', 'separate', 'separate']
    """
    study = study_of(data, k, options)
    _warn(early := _cautions(study))
    study.run()
    analysis = study.analysis()
    _warn(caution for caution in analysis.cautions if caution not in early)
    _warn(f"{name} could not be compared. {why}" for name, why in analysis.failed.items())
    return analysis


@takes(SweepKeywords)
def choose_k(data: Data, k: int | None = None, **options: Any) -> Sweep:
    """Suggest a number of clusters, or try the values of a setting of the reference method.

    Parameters
    ----------
    data : path, pandas.DataFrame, array or AnnData
        As for `assess`.
    {options}

    Returns
    -------
    Sweep
        Its `suggestion` is None when the evidence is weak, and 1 when there are no clusters.
        `table` has the criteria at each value, and `sentences` what they say.

    Examples
    --------
    >>> import numpy as np
    >>> values = np.eye(3, 8)[np.arange(90) % 3] + np.random.default_rng(0).normal(0, 0.1, (90, 8))
    >>> choose_k(values, values=range(2, 7)).suggestion
    3
    """
    study, setting, values = sweep_of(data, k, options)
    _warn(_cautions(study))
    return sweep(study, Progress(), setting, values)


@takes(Keywords)
def open_study(data: Data, k: int | None = None, **options: Any) -> Study:
    """Read and check everything, but run nothing yet.

    Parameters
    ----------
    data : path, pandas.DataFrame, array or AnnData
        As for `assess`.
    {options}

    Returns
    -------
    Study
        `run()` does the work and `analysis()` gives the result. `changed(**options)` is another
        study that shares with it all the results that still apply.
    """
    study = study_of(data, k, options)
    _warn(_cautions(study))
    return study


def predict(
    analysis: Analysis | FilePath, new: Data, classes: Labels | None = None, **reading: Any
) -> Prediction:
    """Place new samples in the clusters of an analysis of samples, or in known classes.

    Each is prepared as the analysed samples were, and gets the same answer alone as with others.

    Parameters
    ----------
    analysis : Analysis or path
        The result of `assess` with `items="samples"`, or its saved file.
    new : path, pandas.DataFrame, pandas.Series or AnnData
        Genes in rows and one or more samples, on the scale of the table that was analysed.
    classes : str, path, Series or mapping, optional
        Classes of the analysed samples to use instead of their clusters: the name of a label set
        or of a column of the sample sheet, or the labels themselves.
    **reading
        `sheet`, `layer`, `id_column`, `columns` and `transpose` for `new`, as for `assess`.

    Returns
    -------
    Prediction
        Its `table` has each sample's `cluster` (missing when declined), `confidence` and `note`.
        `error` is the cross-validated error.

    Raises
    ------
    InputError
        For a table on another scale or with too few of the genes, and for an analysis of genes.

    Warns
    -----
    InputWarning
        When the placements need care, as when the clusters are not separate.

    Examples
    --------
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> values = rng.normal(size=(200, 2))[:, np.arange(32) % 2] + rng.normal(size=(200, 32))
    >>> analysis = assess(values[:, :30], 2, items="samples", runs=99)
    >>> predict(analysis, values[:, 30:]).table["cluster"].tolist()
    [1, 2]
    """
    prediction = prediction_from(analysis, new, classes, reading)
    _warn(prediction.cautions)
    return prediction


def prediction_from(
    analysis: Analysis | FilePath, new: Data, classes: Labels | None, reading: dict[str, Any]
) -> Prediction:
    """`predict` without the warnings."""
    if unknown := sorted(reading.keys() - set(LAYOUT_OPTIONS)):
        raise InputError(f"predict has no option {unknown[0]!r}: the analysis has the settings.")
    if not isinstance(analysis, Analysis):
        if not _is_saved(analysis):
            raise InputError(
                "The first argument must be an analysis, such as the analysis.clustagree that "
                "assess writes. Check its path; the new table comes second."
            )
        analysis = study_of(analysis, None, {}).analysis()
    new = new.to_frame() if isinstance(new, pd.Series) else new
    table = load_inputs(new, keep_odd=True, **reading).table
    return prediction_of(analysis, table, load_labels(analysis.inputs, classes))


def study_of(
    data: Data, k: int | None, options: dict[str, Any], fallback_k: int | None = None
) -> Study:
    """`open_study` without the warnings, for callers that show the cautions themselves."""
    options = options | ({} if k is None else {"k": k})
    workers = Workers(options.pop("workers", None), scheduler=options.pop("scheduler", None))
    fresh = options.pop("fresh", False)
    reading = {name: options.pop(name) for name in declared(Reading) if name in options}
    if _is_saved(data):
        study = _reopen(Path(data), workers, fresh, reading, options)
    else:
        settings = Settings(k=fallback_k).changed(**options)
        inputs = load_inputs(data, items=settings.items, **reading)
        implied = {n: v for n, v in implied_settings(inputs.table).items() if n not in options}
        study = Study(inputs, settings.changed(**implied), workers=workers)
    study.check()
    last_named = max(study.settings.cluster_names, default=0) + 1
    if not study.reference_choice.chooses_k and last_named > study.k:
        raise InputError(f"There is no cluster {last_named} to name: K is {study.k}.")
    last_placed = max(study.settings.first_clusters, default=0) + 1
    if not study.reference_choice.chooses_k and last_placed > study.k:
        raise InputError(f"There is no cluster {last_placed} to put in order: K is {study.k}.")
    return study


def sweep_of(data: Data, k: int | None, options: dict[str, Any]) -> tuple[Study, str, Any]:
    """The study, the setting to vary and its values."""
    setting, values = options.pop("sweep", "k"), options.pop("values", None)
    if values is not None:
        values = [int(value) if float(value).is_integer() else value for value in values]
    return study_of(data, k, options, fallback_k=2 if setting == "k" else None), setting, values


def inspect_file(data: Data, **options: Any) -> dict[str, Any]:
    """How a file is read, without analysing it."""
    inputs = (
        study_of(data, None, options).inputs if _is_saved(data) else load_inputs(data, **options)
    )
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
        "measure": table.measure,
        "measures": list(table.measures),
        "scale": detect_scale(table.values, intensities=table.intensities),
        "n_missing": int(np.isnan(table.values).sum()),
        "time_unit": inputs.design.time_unit,
        "design": [asdict(sample) for sample in inputs.design.samples],
        "blocks": [block.name for block in inputs.blocks],
        "notes": [*marked(inputs.notes[1:]), *filter(None, [table.doubt])],
    }


def _cautions(study: Study) -> list[str]:
    return [n for n in (*study.inputs.notes, *study.prepared.steps) if isinstance(n, Caution)]


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(str(message), InputWarning, stacklevel=3)


def _is_saved(data: Data) -> TypeGuard[FilePath]:
    if not isinstance(data, str | os.PathLike):
        return False
    path = Path(data)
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
    inputs = load_inputs(saved.inputs, items=study.settings.items, **reading)
    study = replace(study, inputs=inputs, cache=Cache() if fresh else before.cache)
    if _own_code_changed(study):
        study = replace(study, cache=Cache())
    numbering = {"names", "order"}
    if study.reference_key != before.reference_key:
        return study.changed(**dict.fromkeys(numbering - options.keys()))
    return _as_shown(study, before, options) if numbering & options.keys() else study


def _as_shown(study: Study, before: Study, options: dict[str, Any]) -> Study:
    """New names and orders use the numbers that the saved analysis shows, and add to its own."""
    new, found_as = study.settings, dict(enumerate(before.order))
    if options.get("names"):
        given = {found_as.get(at, at): name for at, name in new.cluster_names.items()}
        names = before.settings.cluster_names | given
        study = study.changed(names=[f"{at + 1}={name}" for at, name in sorted(names.items())])
    if "order" in options and new.first_clusters:
        first = [*(found_as.get(at, at) for at in new.first_clusters), *before.order]
        study = study.changed(order=[at + 1 for at in dict.fromkeys(first)])
    return study


def _own_code_changed(study: Study) -> bool:
    """No digest sees all that a function depends on, so it must give its saved labels again."""
    afresh = replace(study, cache=Cache())
    for method in (study.settings.reference, *study.settings.compared):
        if isinstance(method, OwnMethod) and method.clusterer is not None:
            saved, now = study.fit_so_far(choice := parse_method(method)), afresh.fit(choice)
            old, new = (fit.labels if isinstance(fit, Fit) else -1 for fit in (saved, now))
            if saved and not np.array_equal(old, new):
                return True
    return False
