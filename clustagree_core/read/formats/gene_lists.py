"""Lists of genes, and gene descriptions."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Mask
from clustagree_core._support.wording import Caution, counted, listed, quoted, words_of
from clustagree_core.errors import InputError
from clustagree_core.read.formats.labels import id_column_of
from clustagree_core.read.grids.cells import as_labels, as_text, is_gap, is_number
from clustagree_core.read.grids.grid import Column, Grid, Row, Sheet, as_rows
from clustagree_core.read.grids.header_rows import is_comment, label_header, usual_length
from clustagree_core.read.grids.sheet import to_sheet, top_rows
from clustagree_core.read.grids.source import Source
from clustagree_core.read.grids.workbook import grids_of
from clustagree_core.read.ids import find_id_column, is_id_heading, is_row_numbers, spoiled_ids
from clustagree_core.read.name_lists import is_marked_list, split_names
from clustagree_core.read.names import made_unique

SIGNIFICANCE = 0.05
_ADJUSTED = re.compile(
    r"\b(p ?(val(ue)? )?adj(ust(ed)?)?|adj(usted)? ?p( ?val(ue)?)?|fdr|q ?val(ue)?)\b"
)
_COMMA_IN_NAME = re.compile(r"(?<=[A-Za-z]\d),(?=\d$)", re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class GeneList:
    name: str
    ids: tuple[str, ...]  # each once, in the file's order
    notes: tuple[str, ...] = ()


def read_gene_list(source: Source, known: Iterable[str] = ()) -> GeneList:
    """Read bare names, or those in a table such as a test's result. `known` ones are not split."""
    grid = fullest_grid(source)
    head, notes = top_rows(grid), list[str]()
    if len(grid.tabs) > 1:
        notes.append(f"Read the sheet {quoted(grid.tab)}.")
    if grid.tab:
        lines = ["\t".join(row) for row in as_rows(grid.cells)]
    else:
        lines = source.utf8().decode().splitlines()
    lines = [line for line in lines if line.strip() and not is_comment([line.strip('" ')])]
    whole = {name.casefold() for name in known}
    if _is_table(head) and not _is_list(lines[:200], whole):
        names = _genes_of(to_sheet(grid, head, label_header(head)), notes)
    else:
        first = "".join(lines[:1]).strip('"\t,; ')
        headed = first == "x" or (is_id_heading(first) and not is_marked_list(first))  # R's "x"
        names = split_names("\n".join(lines[headed:]), whole)
    if not (ids := tuple(dict.fromkeys(filter(None, names)))):
        raise InputError(f"{source.name} lists no genes. Put one gene name on each line.")
    if spoiled := [ids[i] for i in np.flatnonzero(spoiled_ids(ids))]:
        notes.append(
            Caution(f"A spreadsheet seems to have turned names into dates: {listed(spoiled)}.")
        )
    return GeneList(name=source.stem, ids=ids, notes=tuple(notes))


def read_descriptions(source: Source) -> pd.DataFrame:
    """Read a table about genes as text, with their names in the first column."""
    sheet = _text_sheet(source, "the gene's name, then what describes it")
    id_at, names = id_column_of(sheet), made_unique(sheet.headings)
    columns = {names[id_at]: as_text(sheet.columns[id_at])}
    columns |= {names[j]: as_labels(c) for j, c in enumerate(sheet.columns) if j != id_at}
    frame = pd.DataFrame({name: pd.array(cells, dtype="str") for name, cells in columns.items()})
    return frame[frame[names[id_at]] != ""].reset_index(drop=True)


def fullest_grid(source: Source) -> Grid:
    """The workbook's sheet with most filled rows at its top, which skips a cover sheet."""
    return max(grids_of(source), key=lambda grid: sum(map(any, top_rows(grid)[:20])))


def _text_sheet(source: Source, wanted: str) -> Sheet:
    head = top_rows(grid := fullest_grid(source))
    sheet = to_sheet(grid, head, label_header(head))
    if len(sheet.columns) < 2:
        raise InputError(f"{source.name} has only one column. It needs at least two: {wanted}.")
    return sheet


def _is_list(lines: Sequence[str], known: Container[str]) -> bool:
    """Whether what would part a table's columns belongs to a list, or to its names."""
    text = "\n".join(lines)
    bare = any("," not in line for line in lines)
    return (
        is_marked_list(text)
        or 2 * sum(line.strip().casefold() in known for line in lines) > len(lines)
        or (bare and not re.search(r"[,;|\t ]", _COMMA_IN_NAME.sub("", text)))
    )


def _is_table(head: list[Row]) -> bool:
    """Whether the names are in one column, rather than several to a line."""
    rows = [row for row in head if any(row) and not is_comment(row)]
    if len(rows) < 2 or usual_length(rows) < 2:
        return False
    cells = [cell for row in rows[1:] for cell in row[1:] if not is_gap(cell)]
    headings = [cell for row in rows[:4] if sum(map(bool, row)) > 1 for cell in row]
    return (
        any(
            is_id_heading(cell, strictly=True) or _ADJUSTED.search(words_of(cell))
            for cell in headings
        )
        or rows[0][-1:] == ["x"]
        or any(is_number(cell) and not cell.isdecimal() for cell in cells)
        or (bool(cells) and all(map(is_number, cells)) and not is_number(rows[-1][0]))
        or 2 * sum(" " in cell for cell in cells) > len(cells)
    )


def _genes_of(sheet: Sheet, notes: list[str]) -> list[str]:
    numbered = len(sheet.columns) > 1 and is_row_numbers(sheet.columns[0])
    id_at = find_id_column(sheet, range(numbered, len(sheet.columns))) or 0
    ids = as_text(sheet.columns[id_at])
    notes.append(f"Took the gene names from {quoted(made_unique(sheet.headings)[id_at])}.")
    tests = [j for j, heading in enumerate(sheet.headings) if _ADJUSTED.search(words_of(heading))]
    if not tests:
        notes.append(Caution("The table has no adjusted p-values, so all its genes were kept."))
        return ids.to_pylist()
    passed = np.any([_is_significant(sheet.columns[j]) for j in tests], axis=0)
    rule = f"{' or '.join(quoted(sheet.headings[j]) for j in tests)} below {SIGNIFICANCE}"
    if not passed.any():
        raise InputError(
            f"No gene in {sheet.name} has {rule}. To use its genes anyway, remove that column."
        )
    notes.append(f"Kept the {passed.sum():,} of {counted(len(ids), 'gene')} with {rule}.")
    return ids.filter(passed).to_pylist()


def _is_significant(column: Column) -> Mask:
    cells = pd.Series(as_text(column).to_pylist()).str.replace(",", ".").str.replace("−", "-")
    values = pd.to_numeric(cells.str.lstrip("< "), errors="coerce")
    return np.asarray(
        (values < SIGNIFICANCE) | (values.eq(SIGNIFICANCE) & cells.str.startswith("<"))
    )
