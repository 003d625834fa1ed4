"""GMT, with a set on each line, and GMX, with one in each column: name, description, genes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from clustagree_core.read.gene_sets.annotations import Annotations
from clustagree_core.read.gene_sets.pairs import are_headings
from clustagree_core.read.grids.cells import is_gap, is_number
from clustagree_core.read.grids.grid import Row
from clustagree_core.read.grids.header_rows import is_comment
from clustagree_core.read.ids import is_id_heading

_URL = re.compile(r"\w+://|www\.")
_WEIGHT = re.compile(r",-?\d+(\.\d+)?(e-?\d+)?$")


def tab_rows(lines: Iterable[str]) -> Iterator[Row]:
    rows = ([cell.strip('" \n') for cell in line.split("\t")] for line in lines)
    return (row for row in rows if row != [""] and not is_comment(row[:1]))


def is_gmx(file: str, head: Sequence[Row]) -> bool:
    """By its name, or by a second line that has descriptions where the later ones have none."""

    def describes(cell: str) -> bool:
        return is_gap(cell) or " " in cell or bool(_URL.match(cell))

    if len(head) < 3 or len(head[0]) < 2:
        return False
    described = any(head[1]) and all(map(describes, head[1]))
    genes = [cell for row in head[2:] for cell in row if cell]
    named = not any(describes(cell) and not is_gap(cell) for cell in genes)
    measured = any(is_number(cell) and not cell.isdecimal() for cell in genes)
    return not measured and (".gmx" in file.lower() or (described and named))


def is_gmt(file: str, head: Sequence[Row]) -> bool:
    """By its name, or by lines that have no headings and mostly start differently."""
    head = [row for row in head if any(row)]
    named_so = ".gmt" in file.lower()
    if not any(any(row[2:]) for row in head) or _holds_measurements(head, named_so=named_so):
        return False
    first = head[0][:10]
    headed = are_headings(first) or any(is_id_heading(cell, strictly=True) for cell in first)
    lengths, names = set(map(len, head)), {row[0] for row in head}
    looks_so = not headed and (len(lengths) > 2 or len(names) == len(head))
    return looks_so or named_so


def read_gmx(rows: Iterable[Row]) -> Annotations:
    return read_gmt(zip_longest(*rows, fillvalue=""), "GMX")


def read_gmt(rows: Iterable[Sequence[str]], format: str = "GMT") -> Annotations:
    sets = [(row[0], row[1], list(filter(None, row[2:]))) for row in rows if any(row[2:])]
    weighted = _have_weights([gene for _, _, genes in sets[:100] for gene in genes])
    found = Annotations(format)
    for name, _, genes in sets:
        found.add(name, (_WEIGHT.sub("", gene) for gene in genes) if weighted else genes)
    titles = {name: text for name, text, _ in sets if not is_gap(text) and not _URL.match(text)}
    if 2 * len(set(titles.values())) > len(titles):  # what many sets share is a source or a kind
        found.titles = titles
    return found


def _have_weights(genes: Sequence[str]) -> bool:
    """Enrichr follows every gene with its weight, whereas `ARG5,6` is a name."""
    return all(map(_WEIGHT.search, genes)) and (len(genes) > 10 or "." in "".join(genes))


def _holds_measurements(rows: Sequence[Row], *, named_so: bool) -> bool:
    """Entrez ids are numbers too, but whole and positive, and sets differ in size."""
    cells = [cell for row in rows for cell in row[2:200] if cell]
    numbers = list(filter(is_number, cells))
    if 2 * len(numbers) <= len(cells):
        return False
    not_ids = sum(not cell.isdecimal() or cell == "0" for cell in numbers)
    even = len(rows) > 2 and len(set(map(len, rows[1:]))) == 1
    headed = not any(map(is_number, rows[0]))
    return 100 * not_ids > len(numbers) or (even and (headed or not named_so))
