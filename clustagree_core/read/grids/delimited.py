"""Delimited text -> Grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.csv

from clustagree_core.errors import InputError
from clustagree_core.read.grids.cells import is_number
from clustagree_core.read.grids.grid import (
    MAX_CELLS,
    MAX_COLUMNS,
    Grid,
    Row,
    check_cells,
    check_memory,
)

# In a tie, the one that is rarer in ordinary text wins.
_DELIMITERS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
_OPENING_COMMENTS = re.compile(rb"(?:[#!^][^\r\n]*+[\r\n]++)*+")
_EDGE = 12_000  # bytes at each end of the text, where titles and footers live
_SMALL = 1_000_000  # bytes
_FEW_LINES = 50
_BATCH = 2_000  # rows held as Python strings at a time

csv.field_size_limit(10_000_000)  # featureCounts lists every file of a study in one cell


def split_text(name: str, text: bytes) -> Grid:
    """Split UTF-8 text into cells.

    The `csv` module reads the two ends, and copes with anything. Arrow, ten times faster,
    reads what lies between them if that is a plain rectangle.
    """
    if not text or text.isspace():
        raise InputError(f"{name} is empty. Choose a file with one line for each gene.")
    delimiter = _sniff(text)
    if len(text) > _SMALL:
        check_memory(name, text.count(delimiter.encode()))
    start, stop = _body(text, delimiter)
    body = _split_quickly(text, start, stop, delimiter) if start < stop else None
    if body is None:
        blocks = list(_split_carefully(name, text, delimiter, first_line=1))
    else:
        lines = 1 + len(text[:start].splitlines()) + np.arange(len(body))
        blocks = [
            *_split_carefully(name, text[:start], delimiter, first_line=1),
            body.append_column("line", pa.array(lines)),
            *_split_carefully(name, text[stop:], delimiter, first_line=int(lines[-1]) + 1),
        ]
    # One long line would pad all the others out to its length.
    check_cells(name, sum(map(len, blocks)) * max(b.num_columns for b in blocks), MAX_CELLS)
    cells = pa.concat_tables(blocks, promote_options="default")
    return Grid(
        name=name,
        cells=cells.drop_columns("line"),
        lines=cells["line"].to_numpy(),
        keeps_blanks=delimiter != " ",
        format=f"{_DELIMITERS[delimiter]}-separated text",
    )


def _lines(text: bytes) -> Iterator[str]:
    """The lines, each ending in a newline whatever the file's own line ends."""
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8")


def _sniff(text: bytes) -> str:
    """The delimiter that turns the first lines into mostly numbers, or else into even rows."""
    telling = (line[:400] for line in _lines(text) if line.strip() and line[0] not in "#!^")
    lines = list(islice(telling, 30))

    def merit(delimiter: str) -> tuple[bool, int, bool, int]:
        rows = [next(_reader([line], delimiter), []) for line in lines if delimiter in line]
        rows = [row for row in rows if len(row) > 1]
        splits_most = 2 * len(rows) > len(lines)
        return (
            splits_most and delimiter == "\t",
            max(map(_numbers_if_most, rows[-5:])) if splits_most else 0,
            # Long lines were cut and are uneven, but only a separator is all over the headings too.
            delimiter != " " and sum(len(row) > 5 for row in rows) == len(lines),
            # Titles and notes have spaces too, so spaces need twice the support.
            max(Counter(map(len, rows)).values(), default=0) * (1 if delimiter == " " else 2),
        )

    return max(_DELIMITERS, key=merit)


def _numbers_if_most(row: Row) -> int:
    cells = [cell.strip() for cell in row if cell]
    numbers = sum(map(is_number, cells))
    return numbers if 2 * numbers > len(cells) else 0


def _body(text: bytes, delimiter: str) -> tuple[int, int]:
    """The span of whole lines that Arrow may be given. It is empty in a short text."""
    top = comments.end() if (comments := _OPENING_COMMENTS.match(text)) else 0
    start, stop = text.find(b"\n", top + _EDGE) + 1, text.rfind(b"\n", 0, -_EDGE) + 1
    # Arrow's cost is by the column, and is not repaid by a few long lines.
    if not 0 < start < stop or stop - start < _FEW_LINES * (text.index(b"\n", start) - start):
        return 0, 0
    cut_inside_quotes = text.count(b'"', top, start) % 2 or text.count(b'"', stop) % 2
    padded = ("  " if delimiter == " " else f'{delimiter} "').encode() in text[top:start]
    return (0, 0) if cut_inside_quotes or padded else (start, stop)


def _split_quickly(text: bytes, start: int, stop: int, delimiter: str) -> pa.Table | None:
    """The cells of a span, or None unless each line is one row and all are equally long."""
    first_line = text[start : text.index(b"\n", start)].decode()
    try:
        width = len(next(csv.reader([first_line], delimiter=delimiter)))
        if not 0 < width <= MAX_COLUMNS:
            return None
        names = list(map(str, range(width)))
        cells = pyarrow.csv.read_csv(
            pa.py_buffer(text)[start:stop],
            pyarrow.csv.ReadOptions(column_names=names, block_size=max(1 << 22, 1000 * width)),
            pyarrow.csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except csv.Error, pa.ArrowInvalid:
        return None
    has_quotes = text.find(b'"', start, stop) >= 0
    return None if has_quotes and len(cells) != text.count(b"\n", start, stop) else cells


def _split_carefully(name: str, text: bytes, delimiter: str, first_line: int) -> Iterator[pa.Table]:
    """The cells in blocks, whatever the lengths of the rows."""
    numbered_rows = _numbered_rows(name, text, delimiter, first_line)
    while batch := list(islice(numbered_rows, _BATCH)):
        lines, rows = zip(*batch, strict=True)
        columns = {
            str(i): pa.array(cells, pa.string()) for i, cells in enumerate(zip_longest(*rows))
        }
        yield pa.table({**columns, "line": pa.array(lines, pa.int64())})


def _numbered_rows(name: str, text: bytes, delimiter: str, line: int) -> Iterator[tuple[int, Row]]:
    try:
        for row in _reader(_lines(text), delimiter):
            if len(row) > MAX_COLUMNS:
                raise InputError(
                    f"{name}, line {line} has more than {MAX_COLUMNS:,} columns, which is the "
                    "limit. Put genes in rows and samples in columns."
                )
            wrapped = [cell for cell in row if "\n" in cell] if "\n" in "".join(row) else []
            # A cell may wrap, but one that holds a row's worth of delimiters has swallowed genes.
            if any(cell.count(delimiter) >= max(len(row) - 1, 1) for cell in wrapped):
                raise csv.Error
            yield line, row or [""]
            line += 1 + sum(cell.count("\n") for cell in wrapped)
    except csv.Error:
        raise InputError(
            f'{name}, line {line}: a cell runs on and on, usually because a quotation mark (") '
            "is never closed. Remove the mark or close it."
        ) from None


def _requoted(line: str) -> str:
    """GEO does not escape the quotation marks inside its descriptions."""
    return re.sub(r'(?<=[^\t])"(?=[^\t\n])', "'", line) if '\t"' in line else line


def _reader(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    lines = (_requoted(line) if line.startswith(("!S", "!d")) else line for line in lines)
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
