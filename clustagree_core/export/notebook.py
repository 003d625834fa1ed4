"""What an `Analysis` offers to a Python session."""

import json
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from clustagree_core.errors import InputError
from clustagree_core.export.files import files_of
from clustagree_core.export.folder import write_files
from clustagree_core.interpret.subtypes.markers import find_markers, has_markers
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present import sentences
from clustagree_core.present.batches import batch_sentence
from clustagree_core.present.clusters import cluster_table
from clustagree_core.present.figures.catalogue import figures_of
from clustagree_core.present.separation import separation_sentence
from clustagree_core.read.names import made_unique

MAX_ROWS = 20


class Figures(Mapping[str, go.Figure]):
    def __init__(self, analysis: Analysis) -> None:
        self._plates = figures_of(analysis)

    def __getitem__(self, name: str) -> go.Figure:
        return go.Figure(self._plates[name].draw())  # a copy, which is theirs to change

    def __iter__(self) -> Iterator[str]:
        return iter(self._plates)

    def __len__(self) -> int:
        return len(self._plates)

    def __repr__(self) -> str:
        return f"<Figures: {', '.join(self)}>"


def to_html(analysis: Analysis) -> str:
    told = [
        sentences.context_line(analysis),
        batch_sentence(analysis),
        separation_sentence(analysis),
        *(sentences.verdict_sentence(analysis, name) for name in analysis.verdicts),
        f"{sentences.status_sentence(analysis)} {sentences.promise_sentence(analysis)}",
    ]
    table = cluster_table(analysis).to_html(index=False, max_rows=MAX_ROWS, float_format="%.2f")
    # The classes keep a notebook from reading users' dollar signs as formulas.
    body = "".join(f"<p>{escape(line)}</p>" for line in told if line) + table
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def markers(analysis: Analysis) -> pd.DataFrame | None:
    return find_markers(analysis).reset_index(drop=True) if has_markers(analysis) else None


def save(analysis: Analysis, folder: Path, figures: str | None) -> None:
    write_files(folder, {name: build() for name, build in files_of(analysis).items()})
    if figures is not None:  # last, so that no trouble with a browser loses the results
        from clustagree_core.export.figures import figure_files

        write_files(folder, figure_files(analysis, figures))


def write_to_anndata(analysis: Analysis, adata: Any, key: str) -> None:
    part = "obs" if analysis.prepared.items == "samples" else "var"
    frame, results = getattr(adata, part), analysis.analysed_items
    ids = frame.index.astype(str)
    analysed = list(analysis.prepared.input_ids)
    if analysed in (list(ids), made_unique(list(ids))):
        results = results.set_axis(analysis.prepared.kept).reindex(range(len(ids)))
    elif ids.is_unique and results["id"].is_unique and ids.isin(results["id"]).any():
        results = results.set_index("id").reindex(ids)
    else:
        raise InputError(
            f"The names in this AnnData's {part} are not those that were analysed, or they repeat "
            "and so cannot be joined. Write to the AnnData that was analysed."
        )
    columns = {
        "": results["cluster"].astype("string"),
        "_status": results["status"].fillna("excluded"),
    }
    for suffix, texts in columns.items():
        frame[key + suffix] = pd.Categorical(texts.astype(object).where(texts.notna(), None))
    for name in results.columns.intersection(["stability", "membership", "methods_agreeing"]):
        frame[f"{key}_{name}"] = results[name].to_numpy(float, na_value=float("nan"))
    # As text, because an .h5ad file cannot hold every name and value of the summary.
    adata.uns[key] = {
        "separation": list(analysis.separation.words),
        "summary": json.dumps(analysis.summary),
    }
