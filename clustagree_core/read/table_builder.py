"""Sheet -> Table: tell ids, samples and annotations apart, for files and data frames alike."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd
import pyarrow as pa

from clustagree_core._support.wording import Caution, counted, listed, quoted
from clustagree_core.errors import InputError
from clustagree_core.read.column_kinds import (
    codes_among,
    mixed_kinds,
    one_sample_only,
    statistics_among,
)
from clustagree_core.read.grids.cells import as_labels, as_text, holds_numbers, matches
from clustagree_core.read.grids.grid import Column, Sheet
from clustagree_core.read.ids import find_id_column, is_row_numbers, spoiled_ids
from clustagree_core.read.matrix import read_matrix
from clustagree_core.read.names import find_columns, made_unique
from clustagree_core.read.table import Layout, SkippedRow, Table

_TOTAL = (
    r"(?i:(grand |sub|column )?totals?([ :(].*)?|(sum|mean|average):?)"
    r"|__[a-zA-Z_]+|N_(unmapped|multimapping|noFeature|ambiguous)"  # HTSeq's and STAR's
)
_SAMPLE_IDS = re.compile(r"(sample|patient|subject|array)s?[ _.]?(id|name)?", re.IGNORECASE)


def build_table(sheet: Sheet, layout: Layout, id_candidates: Sequence[int] | None = None) -> Table:
    """Make the table. Unless the layout names the ids, they are one of `id_candidates`."""
    names = made_unique(sheet.headings)
    labels = find_columns(sheet.name, layout.label_columns, names)
    picked = find_columns(sheet.name, layout.columns or (), names)
    candidates = range(len(names)) if id_candidates is None else id_candidates
    taken = {*labels, *picked}
    id_at = choose_id_column(sheet, layout, [j for j in candidates if j not in taken])
    row_numbers = pa.chunked_array([np.arange(1, len(sheet.lines) + 1)])
    sheet, id_cells, skipped = _genes_only(
        sheet, as_text(row_numbers if id_at is None else sheet.columns[id_at])
    )
    ids = tuple(id_cells.to_numpy().tolist())

    others = [j for j in range(len(names)) if j != id_at]
    doubt, not_samples = "", set[int]()
    if layout.columns is None:
        numeric = [j for j in others if j not in labels and _is_sample(sheet, j, id_at)]
        one_sample = one_sample_only(sheet, numeric)
        not_samples, doubt = one_sample or (statistics_among(sheet, numeric), "")
        picked = [j for j in numeric if j not in not_samples]
    samples = [j for j in picked if j != id_at and j not in labels]
    if not samples:
        raise _no_samples(sheet.name, names, [names[j] for j in sorted(not_samples)])
    values, value_notes = read_matrix(sheet, ids, {names[j]: sheet.columns[j] for j in samples})
    if layout.columns is None:
        if (codes := codes_among(values)).any():
            not_samples.update(compress(samples, codes))
            samples, values = list(compress(samples, ~codes)), values[:, ~codes]
        doubt = doubt or mixed_kinds(sheet.name, [names[j] for j in samples], values)
    rest = sorted(set(others) - set(samples))
    empty = [j for j in rest if j not in labels and _is_empty(sheet.columns[j])]
    annotations = {names[j]: as_labels(sheet.columns[j]) for j in rest if j not in empty}

    notes = [*sheet.notes, *_row_notes(id_cells, ids, skipped), *value_notes]
    if id_at is None:
        notes.append(Caution("No column holds gene names, so the rows are numbered."))
    elif id_at > 0 and layout.id_column is None:
        notes.append(f"The gene names were taken from the column {quoted(names[id_at])}.")
    if repeated := _repeated(sheet.headings):
        notes.append(f"Column names that repeat were numbered: {listed(repeated)}.")
    if empty:
        notes.append(
            f"Columns without any values were left out: {listed(names[j] for j in empty)}."
        )
    if described := [names[j] for j in rest if j not in empty and j not in not_samples]:
        notes.append(f"Kept as annotations, not as samples: {listed(described)}.")
    if not_samples:
        notes.append(
            Caution(
                "These columns hold numbers but do not look like samples, and were kept as "
                f"annotations: {listed((names[j] for j in sorted(not_samples)), most=12)}."
            )
        )
    if len(samples) > max(10 * len(ids), 200) or (
        id_at is not None and _SAMPLE_IDS.fullmatch(names[id_at]) and len(samples) > len(ids)
    ):
        notes.append(
            Caution("There are more columns than rows. If the rows are samples, transpose.")
        )
    columns = tuple(names[j] for j in samples)
    return Table(
        name=sheet.name,
        id_column=names[id_at] if id_at is not None and sheet.headings[id_at] else "id",
        ids=ids,
        columns=columns,
        values=values,
        row_annotations=pd.DataFrame(
            {name: pd.array(cells, dtype="str") for name, cells in annotations.items()},
            index=pd.RangeIndex(len(ids)),
        ),
        column_annotations=sheet.subheadings.reindex(samples).reset_index(drop=True),
        skipped=skipped,
        notes=tuple(notes),
        format=sheet.format,
        headings=tuple(names),
        doubt=doubt,
    )


def choose_id_column(sheet: Sheet, layout: Layout, candidates: Sequence[int]) -> int | None:
    """The user's choice, or else the format's, or else the likeliest candidate."""
    if layout.id_column is not None:
        return find_columns(sheet.name, [layout.id_column], made_unique(sheet.headings))[0]
    return sheet.id_at if sheet.id_at in candidates else find_id_column(sheet, candidates)


def _no_samples(file: str, names: list[str], statistics: list[str]) -> InputError:
    if statistics:
        return InputError(
            f"{file} holds statistics such as {listed(statistics, most=3)}, and no samples. Give "
            "the table of counts or expression values; a test's result can be its gene list."
        )
    return InputError(
        f"{file} has no columns of numbers to use as samples; its columns are "
        f"{listed(names)}. Give one row for each gene and one column of numbers for each "
        "sample, separated by commas, tabs or semicolons."
    )


def _genes_only(sheet: Sheet, ids: Column) -> tuple[Sheet, Column, tuple[SkippedRow, ...]]:
    """Set aside totals and rows without a name."""
    dropped = matches(ids, f"{_TOTAL}|")
    if dropped.all():
        raise InputError(
            f"{sheet.name} has no rows with a gene name. Add one row for each gene, "
            "with its name in the first column."
        )
    skipped = []
    for earlier, row in enumerate(np.flatnonzero(dropped).tolist()):
        name = ids[row].as_py()
        nameless = f"no gene name on {sheet.line_word} {sheet.lines[row]}"
        skipped.append(SkippedRow(row - earlier, name, "a total, not a gene" if name else nameless))
    if skipped:
        genes = pa.array(~dropped)
        columns = tuple(column.filter(genes) for column in sheet.columns)
        sheet, ids = replace(sheet, columns=columns, lines=sheet.lines[~dropped]), ids.filter(genes)
    skipped += [SkippedRow(len(ids), text, "a remark under the table") for text in sheet.footers]
    return sheet, ids, tuple(skipped)


def _is_sample(sheet: Sheet, j: int, id_at: int | None) -> bool:
    column = sheet.columns[j]
    if j < sheet.first_sample:
        return False
    if id_at is not None and j < id_at:  # what precedes the ids may only number the rows
        if not sheet.headings[j] and any(sheet.headings):
            return False
        if len(column) > 5 and is_row_numbers(column):
            return False
    return holds_numbers(column)


def _is_empty(column: Column) -> bool:
    return all(cell == "" for cell in as_labels(column).unique()[:2].to_pylist())


def _row_notes(cells: Column, ids: Sequence[str], skipped: Sequence[SkippedRow]) -> Iterator[str]:
    if totals := [row.id for row in skipped if "total" in row.reason]:
        yield f"Skipped as totals, not genes: {listed(totals)}."
    if nameless := sum(not row.id for row in skipped):
        yield f"Skipped {counted(nameless, 'row')} without a gene name."
    if spoiled := cells.filter(spoiled_ids(cells)).to_pylist():
        yield (
            Caution(
                f"A spreadsheet seems to have turned {counted(len(spoiled), 'gene name')} into "
                f"dates or numbers: {listed(spoiled)}. They were kept as they are, in separate "
                "rows. To get the names back, export the table again with that column as text."
            )
        )
    if repeated := _repeated(ids):
        yield f"Gene names that repeat were kept as separate rows: {listed(repeated)}."


def _repeated(names: Sequence[str]) -> list[str]:
    if len(set(names)) == len(names):
        return []
    return [name for name, count in Counter(names).items() if name and count > 1]
