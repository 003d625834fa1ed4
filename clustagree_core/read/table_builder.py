"""Sheet -> Table: tell ids, samples and annotations apart, for files and data frames alike."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd
import pyarrow as pa

from clustagree_core._support.arrays import Floats, Mask, Texts
from clustagree_core._support.wording import Caution, counted, listed, quoted
from clustagree_core.errors import InputError
from clustagree_core.read import rows
from clustagree_core.read.columns.glance import Glance
from clustagree_core.read.columns.samples import Choice, choose_samples
from clustagree_core.read.grids.cells import as_labels, as_text, holds_numbers, is_word
from clustagree_core.read.grids.grid import Column, Sheet
from clustagree_core.read.ids import find_id_column, is_label_heading, is_row_numbers, spoiled_ids
from clustagree_core.read.intensities import are_intensities
from clustagree_core.read.matrix import read_matrix
from clustagree_core.read.names import find_columns, made_unique
from clustagree_core.read.table import Layout, SkippedRow, Table

_SAMPLE_IDS = re.compile(r"(?i)((?P<any>sample|array)|patient|subject|donor)s?[ _.]?(id|name)?")
_TURN = "The rows may be samples. If they are, turn on 'Samples are in rows' (--transpose)."
_NEARLY_EMPTY = 0.15  # of the values that the median column has


class NoSamplesError(InputError):
    """The sheet is no table of measurements, though another of its workbook may be."""


def build_table(sheet: Sheet, layout: Layout, id_candidates: Sequence[int] | None = None) -> Table:
    """Make the table. Unless the layout names the ids, they are one of `id_candidates`."""
    names = made_unique(sheet.headings)
    labels = find_columns(sheet.name, layout.label_columns, names)
    picked = find_columns(sheet.name, layout.columns or (), names)
    candidates = range(len(names)) if id_candidates is None else id_candidates
    taken = {*labels, *picked}
    id_at = choose_id_column(sheet, layout, [j for j in candidates if j not in taken])
    row_numbers = pa.chunked_array([np.arange(1, len(sheet.lines) + 1)])
    every_id = as_text(row_numbers if id_at is None else sheet.columns[id_at])
    reasons = rows.reasons_by_name(sheet, every_id)
    sheet, id_cells = _only(sheet, every_id, reasons == "")
    ids = id_cells.to_numpy().tolist()

    others = [j for j in range(len(names)) if j != id_at]
    numeric = [j for j in picked if j != id_at and j not in labels]
    choice = Choice(list(range(len(numeric))))
    if layout.columns is None:
        numeric = [j for j in others if j not in labels and _may_be_sample(sheet, j, id_at)]
        if numeric:
            glance = Glance.at([sheet.columns[j] for j in numeric])
            known = [sheet.measures[j] for j in numeric] if sheet.measures else []
            choice = choose_samples(sheet.name, [names[j] for j in numeric], glance, layout, known)
            choice = choice.without(
                [at for at in choice.unsure if _has_words(sheet.columns[numeric[at]])]
            )
    if not (samples := [numeric[at] for at in choice.samples]):
        raise _no_samples(sheet.name, names, [names[j] for j in numeric])
    notes = [*sheet.notes, *_choice_notes(choice, [names[j] for j in numeric])]
    cells = {names[j]: sheet.columns[j] for j in samples}
    values, value_notes = read_matrix(sheet, ids, cells, strict=not choice.doubt)
    notes += value_notes

    facts = sheet.subheadings.reindex(samples).reset_index(drop=True)
    if (by_values := rows.reasons_by_values(ids, values)).any():
        for row in np.flatnonzero(by_values == rows.LABELS):
            facts[ids[row]] = [f"{value:g}" for value in values[row]]
        reasons[reasons == ""], genes = by_values, by_values == ""
        (sheet, id_cells), values = _only(sheet, id_cells, genes), np.asfortranarray(values[genes])
        ids = list(compress(ids, genes))
    id_heading = "" if id_at is None else sheet.headings[id_at]
    measured_as = [sheet.measures[j] for j in samples] if sheet.measures else list(cells)
    intensities = not choice.doubt and are_intensities(id_heading, ids, measured_as, values)
    if intensities and (zeros := values == 0).any():
        values[zeros] = np.nan
        notes.append(f"These are intensities, so {counted(int(zeros.sum()), 'zero')} became gaps.")
    voids: list[SkippedRow] = []
    if layout.columns is None and not layout.keep_odd and (void := _nearly_empty(values)).any():
        for earlier, at in enumerate(np.flatnonzero(void).tolist()):
            voids.append(SkippedRow(at - earlier, names[samples[at]], "nearly no values"))
        lost = listed(each.id for each in voids)
        notes.append(Caution(f"These columns are nearly empty, and were left out: {lost}."))
        samples, values = list(compress(samples, ~void)), values[:, ~void]
        facts = facts[~void].reset_index(drop=True)

    rest = sorted(set(others) - set(samples))
    empty = [j for j in rest if j not in labels and _is_empty(sheet.columns[j])]
    measured = {numeric[at] for own in choice.measures.values() for at in own}
    described = [j for j in rest if j not in empty and j not in measured]
    skipped = _skipped(every_id, reasons, sheet.footers)
    notes += _row_notes(id_cells, ids, skipped)
    if id_at is None:
        notes.append(Caution("No column holds gene names, so the rows are numbered."))
    elif id_at > 0 and layout.id_column is None:
        notes.append(f"The gene names were taken from the column {quoted(names[id_at])}.")
    if repeated := _repeated(sheet.headings):
        notes.append(f"Column names that repeat were numbered: {listed(repeated)}.")
    if blank := [names[j] for j in empty if not rows.is_mark(names[j])]:
        notes.append(f"Columns without any values were left out: {listed(blank)}.")
    if texts := [names[j] for j in described if j not in numeric]:
        notes.append(f"Kept as annotations, not as samples: {listed(texts)}.")
    if not layout.transpose and _rows_are_samples(id_heading, texts, facts, values.shape):
        notes.insert(0, Caution(_TURN))
    return Table(
        name=sheet.name,
        id_column=names[id_at] if id_at is not None and id_heading else "id",
        ids=tuple(ids),
        columns=tuple(names[j] for j in samples),
        values=values,
        row_annotations=pd.DataFrame(
            {names[j]: pd.array(as_labels(sheet.columns[j]), dtype="str") for j in described},
            index=pd.RangeIndex(len(ids)),
        ),
        column_annotations=facts,
        skipped=skipped,
        skipped_columns=tuple(voids),
        notes=tuple(notes),
        format=sheet.format,
        intensities=intensities,
        measures=tuple(choice.measures),
        measure=choice.measure,
        doubt=choice.doubt,
    )


def choose_id_column(sheet: Sheet, layout: Layout, candidates: Sequence[int]) -> int | None:
    """The user's choice, or else the format's, or else the likeliest candidate."""
    if layout.id_column is not None:
        return find_columns(sheet.name, [layout.id_column], made_unique(sheet.headings))[0]
    return sheet.id_at if sheet.id_at in candidates else find_id_column(sheet, candidates)


def _no_samples(file: str, names: list[str], statistics: list[str]) -> InputError:
    if statistics:
        return NoSamplesError(
            f"{file} holds statistics such as {listed(statistics, most=3)}, and no samples. Give "
            "the table of counts or expression values; a test's result can be its gene list."
        )
    return NoSamplesError(
        f"{file} has no columns of numbers to use as samples; its columns are "
        f"{listed(names)}. Give one row for each gene and one column of numbers for each "
        "sample, separated by commas, tabs or semicolons."
    )


def _choice_notes(choice: Choice, names: Sequence[str]) -> Iterator[str]:
    if others := [measure for measure in choice.measures if measure != choice.measure]:
        if choice.doubt:
            return
        yield (
            f"Took the measure {quoted(choice.measure)}. The file also has "
            f"{listed(others, most=12)} (--measure)."
        )
    placed = {*choice.samples, *(at for other in others for at in choice.measures[other])}
    if outsiders := [name for at, name in enumerate(names) if at not in placed]:
        yield Caution(
            f"These numbers are unlike the samples, and were kept as annotations: "
            f"{listed(outsiders, most=30)}."
        )
    if choice.unsure:
        yield Caution(
            "These columns were taken for samples, though they stand apart from the rest: "
            f"{listed((names[at] for at in choice.unsure), most=30)}. If they are not, choose the "
            "sample columns (--columns)."
        )


def _only(sheet: Sheet, ids: Column, genes: Mask) -> tuple[Sheet, Column]:
    if not genes.any():
        raise NoSamplesError(
            f"{sheet.name} has no rows with a gene name. Add one row for each gene, "
            "with its name in the first column."
        )
    if genes.all():
        return sheet, ids
    kept = pa.array(genes)
    columns = tuple(column.filter(kept) for column in sheet.columns)
    return replace(sheet, columns=columns, lines=sheet.lines[genes]), ids.filter(kept)


def _skipped(ids: Column, reasons: Texts, footers: Sequence[str]) -> tuple[SkippedRow, ...]:
    dropped = np.flatnonzero(reasons != "").tolist()
    return (
        *(SkippedRow(row - at, ids[row].as_py(), reasons[row]) for at, row in enumerate(dropped)),
        *(
            SkippedRow(len(ids) - len(dropped), text, "a remark under the table")
            for text in footers
        ),
    )


def _nearly_empty(values: Floats) -> Mask:
    filled = len(values) - np.isnan(values).sum(axis=0)
    return np.asarray(filled < _NEARLY_EMPTY * np.median(filled))


def _rows_are_samples(
    id_heading: str, annotations: Sequence[str], facts: pd.DataFrame, shape: tuple[int, ...]
) -> bool:
    """`Sample` in the corner may name the headings beside it, and so needs more evidence."""
    n_rows, n_columns = shape
    if not (named := _SAMPLE_IDS.fullmatch(id_heading)) or len(facts.columns):
        return n_columns > max(10 * n_rows, 200)
    return not named["any"] or n_columns > n_rows or any(map(is_label_heading, annotations))


def _may_be_sample(sheet: Sheet, j: int, id_at: int | None) -> bool:
    column = sheet.columns[j]
    if j in sheet.annotations:
        return False
    if id_at is not None and j < id_at:  # what precedes the ids may only number the rows
        if not sheet.headings[j] and any(sheet.headings):
            return False
        if len(column) > 5 and is_row_numbers(column):
            return False
    return holds_numbers(column)


def _has_words(column: Column) -> bool:
    """In a column that stands apart from the samples, a word settles the matter."""
    return any(map(is_word, as_text(column).unique().to_pylist()))


def _is_empty(column: Column) -> bool:
    return all(cell == "" for cell in as_labels(column).unique()[:2].to_pylist())


def _row_notes(cells: Column, ids: Sequence[str], skipped: Sequence[SkippedRow]) -> Iterator[str]:
    for reason, kind in {
        rows.TOTAL: "totals, not genes",
        rows.SUMMARY: "summaries of the other rows",
        rows.LABELS: "descriptions of the samples",
        rows.DECOY: "decoys or contaminants",
    }.items():
        if found := [row.id for row in skipped if row.reason == reason]:
            yield f"Skipped as {kind}: {listed(found)}."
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
    if 2 * len(set(ids)) < len(ids):
        yield Caution(
            f"The {len(ids):,} rows have only {counted(len(set(ids)), 'name')}, such as "
            f"{quoted(ids[0])}, and were kept as separate rows. If these are not the genes, "
            "choose their column (--id-column)."
        )
    elif repeated := _repeated(ids):
        yield f"Gene names that repeat were kept as separate rows: {listed(repeated)}."


def _repeated(names: Sequence[str]) -> list[str]:
    if len(set(names)) == len(names):
        return []
    return [name for name, count in Counter(names).items() if name and count > 1]
