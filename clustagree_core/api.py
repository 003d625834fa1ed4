"""The whole analysis in one call."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

import pandas as pd

from clustagree_core.analysis import Study
from clustagree_core.inputs import FilePath, LabelSource, load_inputs
from clustagree_core.io.table import Layout
from clustagree_core.parallel import Workers
from clustagree_core.progress import Progress
from clustagree_core.result import Analysis
from clustagree_core.settings import Settings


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
    data: FilePath | pd.DataFrame,
    *,
    labels: "LabelSource | Iterable[LabelSource] | None" = None,
    workers: int | None = None,
    **options: Any,
) -> Study:
    """Read and check everything, but run nothing yet."""
    layout = {f.name: options.pop(f.name) for f in fields(Layout) if f.name in options}
    settings, cores = Settings.from_options(**options), Workers(workers)
    inputs = load_inputs(
        data, items=settings.preparation.items, labels=() if labels is None else labels, **layout
    )
    study = Study(inputs, settings, workers=cores)
    study.check()
    return study
