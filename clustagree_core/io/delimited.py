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
from clustagree_core.io.cells import is_number
from clustagree_core.io.grid import Grid, Row

MAX_COLUMNS = 100_000
_DELIMITERS = "\t;,| "  # in a tie, the one that is rarer in ordinary text wins
_EDGE = 32_000  # characters at each end of the text, where titles and footers live
_BATCH = 2_000  # rows held as Python strings at a time


def split_text(name: str, text: str) -> Grid:
    """Split text into cells.

    The `csv` module reads the two ends, and copes with anything. Arrow, ten times faster,
    reads what lies between them if that is a plain rectangle.
    """
    if not text or text.isspace():
        raise InputError(f"{name} is empty. Choose a file with one line for each gene.")
    delimiter = _sniff(text)
    head, body, tail = _cut(text, delimiter)
    blocks = list(_split_carefully(name, head, delimiter, first_line=1))
    if body:
        body_line = 1 + head.count("\n")
        tail_line = body_line + body.count("\n")
        blocks += _split_quickly(body, delimiter, range(body_line, tail_line)) or _split_carefully(
            name, body, delimiter, body_line
        )
        blocks += _split_carefully(name, tail, delimiter, tail_line)
    cells = pa.concat_tables(blocks, promote_options="default")
    return Grid(
        name=name,
        cells=cells.drop_columns("line"),
        lines=cells["line"].to_numpy(),
        keeps_blanks=delimiter != " ",
    )


def _sniff(text: str) -> str:
    """The delimiter that turns the first lines into mostly numbers, or else into even rows."""
    found = islice(re.finditer(r"^(?![#!]).*\w.*", text, re.MULTILINE), 40)
    lines = [match[0][:1000] for match in found]

    def merit(delimiter: str) -> tuple[bool, int, int]:
        rows = [next(_reader([line], delimiter), []) for line in lines if delimiter in line]
        rows = [row for row in rows if len(row) > 1]
        cells = [cell for row in rows[-10:] for cell in row if cell]
        numbers = sum(is_number(cell.strip()) for cell in cells)
        splits_most = 2 * len(rows) > len(lines)
        return (
            splits_most and delimiter == "\t",
            numbers if splits_most and 2 * numbers > len(cells) else 0,
            # Titles and notes have spaces too, so spaces need twice the support.
            max(Counter(map(len, rows)).values(), default=0) * (1 if delimiter == " " else 2),
        )

    return max(_DELIMITERS, key=merit)


def _cut(text: str, delimiter: str) -> tuple[str, str, str]:
    """Head, body and tail, in whole lines. All is head when Arrow should not be given any."""
    start, stop = text.find("\n", _EDGE) + 1, text.rfind("\n", 0, -_EDGE) + 1
    head, tail = text[:start], text[stop:]
    cut_inside_quotes = head.count('"') % 2 or tail.count('"') % 2
    padded = ("  " if delimiter == " " else f'{delimiter} "') in head
    if not 0 < start < stop or cut_inside_quotes or padded:
        return text, "", ""
    return head, text[start:stop], tail


def _split_quickly(text: str, delimiter: str, lines: range) -> list[pa.Table]:
    """The cells as one block, or no block unless every line is one row of the same length."""
    try:
        width = len(next(_reader([text[: text.index("\n")]], delimiter), []))
        names = list(map(str, range(width)))
        block = pyarrow.csv.read_csv(
            pa.py_buffer(text.encode()),
            pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 23),
            pyarrow.csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except (csv.Error, pa.ArrowInvalid):
        return []
    if len(block) != len(lines) or not 0 < width <= MAX_COLUMNS:
        return []
    return [block.append_column("line", pa.array(np.arange(lines.start, lines.stop)))]


def _split_carefully(name: str, text: str, delimiter: str, first_line: int) -> Iterator[pa.Table]:
    """The cells in blocks, whatever the lengths of the rows."""
    numbered_rows = _numbered_rows(name, text, delimiter, first_line)
    while batch := list(islice(numbered_rows, _BATCH)):
        lines, rows = zip(*batch, strict=True)
        columns = {
            str(i): pa.array(cells, pa.string()) for i, cells in enumerate(zip_longest(*rows))
        }
        yield pa.table({**columns, "line": pa.array(lines, pa.int64())})


def _numbered_rows(name: str, text: str, delimiter: str, line: int) -> Iterator[tuple[int, Row]]:
    try:
        for row in _reader(io.StringIO(text), delimiter):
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


def _reader(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
