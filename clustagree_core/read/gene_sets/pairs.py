"""A table with a gene and a set on each line, such as gene2go or an export from BioMart."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pyarrow.compute as pc

from clustagree_core._support.wording import words_of
from clustagree_core.read.gene_sets.annotations import Annotations
from clustagree_core.read.grids.cells import as_labels, as_text, holds_numbers, is_gap, matches
from clustagree_core.read.grids.grid import Column, Grid, Sheet
from clustagree_core.read.grids.header_rows import Header, label_header
from clustagree_core.read.grids.sheet import to_sheet, top_rows
from clustagree_core.read.ids import is_id_heading, is_row_numbers
from clustagree_core.read.name_lists import split_names

_SET_HEADING = re.compile(
    r"\b(set|geneset|gs name|term|pathway|go|goslim|kegg|reactome|category|module|cluster)s?\b"
)
_TITLE_HEADING = re.compile(r"\b(name|term|description|id|accession)\b")
_GENE_HEADING = re.compile(r"gene|symbol|orf|locus", re.IGNORECASE)
_GO_IDS = re.compile(r"GO:\d+([,;| ]+GO:\d+)+")
_MOST_NUMBERED_SETS = 50  # without a heading that says so, more would be counts


def are_headings(row: Sequence[str]) -> bool:
    """Whether a line heads genes and sets. NCBI's starts like a comment."""
    others = [cell for cell in row if not _is_set_heading(cell)]
    return len(others) < len(row) and any(map(is_id_heading, others))


def _is_set_heading(heading: str) -> bool:
    words = words_of(heading)
    return bool(_SET_HEADING.search(words)) and "probe" not in words


def read_pairs(grid: Grid) -> Annotations:
    """Nothing is found in a table of another kind."""
    found, sheet = Annotations("a table"), _sheet(grid)
    if not (chosen := _set_and_gene_columns(sheet)):
        return found
    set_at, (gene_at, *other_names) = chosen
    sets = as_labels(sheet.columns[set_at]).to_pylist()
    genes = as_text(sheet.columns[gene_at]).to_pylist()
    qualifiers = [""] * len(sets)
    if "qualifier" in (headings := [heading.lower() for heading in sheet.headings]):
        qualifiers = as_text(sheet.columns[headings.index("qualifier")]).to_pylist()
    one_line_each = len(set(sets)) == len(sets)
    for cell, gene, qualifier in zip(sets, genes, qualifiers, strict=True):
        for name in split_names(cell) if _GO_IDS.fullmatch(cell) else [cell]:
            found.add(name, split_names(gene) if one_line_each else [gene], qualifier)
    for j in other_names:
        found.ids.update(zip(as_labels(sheet.columns[j]).to_pylist(), genes, strict=True))
    found.titles = _titles(sheet, sets, (set_at, gene_at, *other_names))
    if len(found.members) > 20 and max(map(len, found.members.values())) == 1:
        found.members.clear()  # these describe genes, and group none
    return found


def _sheet(grid: Grid) -> Sheet:
    head = top_rows(grid)
    headed = len(head) > 1 and len(head[0]) >= len(head[1]) and are_headings(head[0])
    sheet = to_sheet(grid, head, Header(1, 0) if headed else label_header(head))
    numbered = is_row_numbers(sheet.columns[0]) and not _GENE_HEADING.search(sheet.headings[0])
    if numbered and len(sheet.columns) > 2:
        return replace(sheet, headings=sheet.headings[1:], columns=sheet.columns[1:])
    return sheet


def _set_and_gene_columns(sheet: Sheet) -> tuple[int, list[int]] | None:
    """The column of sets, and those that name genes, the best first."""
    headings, columns = sheet.headings, sheet.columns
    if len(columns) < 2:
        return None
    headed = [j for j, heading in enumerate(headings) if _is_set_heading(heading)]
    others = [j for j in range(len(columns)) if j not in headed]
    # A set's domain or evidence code has fewer values than it, and its definition is longer.
    sets = sorted(headed, key=lambda j: (-_n_distinct(columns[j]), _length(columns[j])))
    genes = sorted(
        (j for j in others if _names_genes(headings[j])),
        key=lambda j: (not _GENE_HEADING.search(headings[j]), _n_blank(columns[j])),
    )
    if not sets and 2 < len(columns) <= 2 * sum(map(holds_numbers, columns)):
        return None
    if not sets and not genes:
        set_at, gene_at = sorted((0, 1), key=lambda j: _gene_likeness(columns[j]))
    else:
        rest = [j for j in range(len(columns)) if j not in (*sets[:1], *genes[:1])]
        set_at, gene_at = (sets or rest)[0], (genes or rest)[0]
    if _holds_measurements(columns[set_at], headed=bool(headed)):
        return None
    return set_at, [gene_at, *(j for j in genes[1:] if j != set_at)]


def _titles(sheet: Sheet, sets: Sequence[str], taken: Sequence[int]) -> dict[str, str]:
    """From the column with the shortest text that has its own value for each set."""
    candidates = [
        column
        for j, (heading, column) in enumerate(zip(sheet.headings, sheet.columns, strict=True))
        if j not in taken and _TITLE_HEADING.search(words_of(heading))
    ]
    for column in sorted(candidates, key=_length):
        pairs = set(zip(sets, as_text(column).to_pylist(), strict=True))
        titles = {name: title for name, title in pairs if name and not is_gap(title)}
        if len(pairs) < 1.1 * len(set(sets)) and len(set(titles.values())) > 0.9 * len(titles):
            return dict(sorted(pair for pair in pairs if not is_gap(pair[1])))
    return {}


def _holds_measurements(column: Column, *, headed: bool) -> bool:
    """Clusters may be numbered, but by few whole numbers."""
    if not holds_numbers(column):
        return False
    few = _n_distinct(column) <= min(_MOST_NUMBERED_SETS, len(column) - 1)
    return bool(matches(as_text(column), r"-?\d*[.,]\d*[1-9][\de+-]*").any()) or not (headed or few)


def _names_genes(heading: str) -> bool:
    return is_id_heading(heading) and heading.lower() not in ("name", "id")


def _gene_likeness(column: Column) -> tuple[bool, int]:
    """Score a column as gene names: set names are phrases or ontology ids, and are fewer."""
    cells = as_text(column)
    return bool(matches(cells, r"GO:\d+.*|[^,;]* [^,;]*").mean() < 0.5), len(cells.unique())


def _n_distinct(column: Column) -> int:
    return len(as_labels(column).unique())


def _n_blank(column: Column) -> int:
    return int(matches(as_text(column), "-?").sum())


def _length(column: Column) -> float:
    return float(pc.mean(pc.utf8_length(as_text(column))).as_py())
