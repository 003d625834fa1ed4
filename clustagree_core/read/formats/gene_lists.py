"""Lists of genes, gene sets and gene descriptions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Mask
from clustagree_core._support.wording import Caution, counted, listed, quoted
from clustagree_core.errors import InputError
from clustagree_core.read.column_kinds import words_of
from clustagree_core.read.formats.labels import id_column_of
from clustagree_core.read.grids.cells import as_labels, as_text, is_gap, is_number, matches
from clustagree_core.read.grids.grid import Column, Grid, Row, Sheet, as_rows
from clustagree_core.read.grids.header_rows import is_comment, label_header, usual_length
from clustagree_core.read.grids.sheet import to_sheet, top_rows
from clustagree_core.read.grids.source import Source
from clustagree_core.read.grids.workbook import grids_of, is_workbook
from clustagree_core.read.ids import find_id_column, is_id_heading, is_row_numbers, spoiled_ids
from clustagree_core.read.names import made_unique

SIGNIFICANCE = 0.05
_ADJUSTED = re.compile(
    r"\b(p ?(val(ue)? )?adj(ust(ed)?)?|adj(usted)? ?p( ?val(ue)?)?|fdr|q ?val(ue)?)\b"
)
_SET_HEADING = re.compile(r"\b(set|geneset|gs name|term|pathway|go|category|module|cluster)s?\b")
_BETWEEN_IDS = re.compile(r"[\s,;|]+")


@dataclass(frozen=True, kw_only=True)
class GeneList:
    name: str
    ids: tuple[str, ...]  # each once, in the file's order
    notes: tuple[str, ...] = ()


def read_gene_list(source: Source) -> GeneList:
    """Read bare names, or the names in a table such as the result of a test."""
    grid = _fullest(source)
    head, notes = top_rows(grid), list[str]()
    if len(grid.tabs) > 1:
        notes.append(f"Read the sheet {quoted(grid.tab)}.")
    if _is_table(head):
        names = _genes_of(to_sheet(grid, head, label_header(head)), notes)
    else:
        lines = [" ".join(filter(None, r)) for r in as_rows(grid.cells) if not is_comment(r)]
        lines = list(filter(None, lines))
        headed = lines and (is_id_heading(lines[0]) or lines[0] == "x")  # R heads a vector "x"
        names = [
            n.strip("\"'[]") for line in lines[bool(headed) :] for n in _BETWEEN_IDS.split(line)
        ]
    if not (ids := tuple(dict.fromkeys(filter(None, names)))):
        raise InputError(f"{source.name} lists no genes. Put one gene name on each line.")
    if spoiled := [ids[i] for i in np.flatnonzero(spoiled_ids(ids))]:
        notes.append(
            Caution(f"A spreadsheet seems to have turned names into dates: {listed(spoiled)}.")
        )
    return GeneList(name=source.stem, ids=ids, notes=tuple(notes))


def read_gene_sets(source: Source) -> dict[str, tuple[str, ...]]:
    """Read a GMT file, or a table with a gene and a set on each line."""
    sets: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for name, genes in _gmt_sets(source.unpacked()) or _paired_sets(source):
        if name and (members := dict.fromkeys(filter(None, genes))):
            sets[name].update(members)
    if not sets:
        raise InputError(
            f"{source.name} has no gene sets. Give a GMT file, or two columns: gene and set."
        )
    return {name: tuple(genes) for name, genes in sets.items()}


def read_descriptions(source: Source) -> pd.DataFrame:
    """Read a table about genes as text, with their names in the first column."""
    sheet = _text_sheet(source, "the gene's name, then what describes it")
    id_at, names = id_column_of(sheet), made_unique(sheet.headings)
    columns = {names[id_at]: as_text(sheet.columns[id_at])}
    columns |= {names[j]: as_labels(c) for j, c in enumerate(sheet.columns) if j != id_at}
    frame = pd.DataFrame({name: pd.array(cells, dtype="str") for name, cells in columns.items()})
    return frame[frame[names[id_at]] != ""].reset_index(drop=True)


def _fullest(source: Source) -> Grid:
    """The workbook's sheet with most filled rows at its top, which skips a cover sheet."""
    return max(grids_of(source), key=lambda grid: sum(map(any, top_rows(grid)[:20])))


def _text_sheet(source: Source, wanted: str) -> Sheet:
    head = top_rows(grid := _fullest(source))
    sheet = to_sheet(grid, head, label_header(head))
    if len(sheet.columns) < 2:
        raise InputError(f"{source.name} has only one column. It needs at least two: {wanted}.")
    return sheet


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


def _gmt_sets(source: Source) -> list[tuple[str, Sequence[str]]]:
    """A set's name, its description and its genes on each line; nothing if this is no GMT."""
    if is_workbook(source):
        return []
    lines = [line for line in source.utf8().decode().splitlines() if line.strip()]
    rows = [[cell.strip('" ') for cell in line.rstrip().split("\t")] for line in lines]
    rows = [row for row in rows if not is_comment(row[:1])]
    lengths = set(map(len, rows))
    headed = rows and any(is_id_heading(cell, strictly=True) for cell in rows[0][:10])
    one_line_each = len({row[0] for row in rows}) == len(rows)
    looks_so = not headed and (len(lengths) > 1 or one_line_each)
    if max(lengths, default=0) > 2 and (looks_so or ".gmt" in source.name.lower()):
        # Enrichr follows a gene with its weight.
        return [(row[0], [gene.partition(",")[0] for gene in row[2:]]) for row in rows]
    return []


def _paired_sets(source: Source) -> Iterable[tuple[str, Sequence[str]]]:
    sheet = _text_sheet(source, "gene and set")
    headings = sheet.headings
    columns = [
        j for j, c in enumerate(sheet.columns) if j or len(headings) < 3 or not is_row_numbers(c)
    ]
    set_at = next((j for j in columns if _SET_HEADING.search(words_of(headings[j]))), None)
    gene_at = next((j for j in columns if j != set_at and _names_genes(headings[j])), None)
    rest = [j for j in columns if j not in (set_at, gene_at)]
    if set_at is None and gene_at is None:
        set_at, gene_at = sorted(rest[:2], key=lambda j: _gene_likeness(sheet.columns[j]))
    names = as_labels(sheet.columns[rest[0] if set_at is None else set_at])
    genes = as_text(sheet.columns[rest[0] if gene_at is None else gene_at])
    one_line_each = len(names.unique()) == len(names)
    members = (_BETWEEN_IDS.split(cell) if one_line_each else [cell] for cell in genes.to_pylist())
    return zip(names.to_pylist(), members, strict=True)


def _names_genes(heading: str) -> bool:
    return is_id_heading(heading) and heading.lower() not in ("name", "id")


def _gene_likeness(column: Column) -> tuple[bool, int]:
    """Score a column as gene names: set names are phrases or ontology ids, and are fewer."""
    cells = as_text(column)
    return bool(matches(cells, r"GO:\d+|[^,;]* [^,;]*").mean() < 0.5), len(cells.unique())
