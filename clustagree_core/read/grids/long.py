"""A Sheet with a row for each gene and sample -> one with a column for each sample."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from clustagree_core._support.arrays import Ints
from clustagree_core._support.wording import joined, quoted
from clustagree_core.read.grids.cells import as_text, holds_numbers, is_number
from clustagree_core.read.grids.grid import MAX_COLUMNS, Column, Sheet
from clustagree_core.read.ids import is_id_heading, is_row_numbers
from clustagree_core.read.names import made_unique

_MOST_COLUMNS = 200
_LEAST_FILLED = 0.3
_SAMPLE = re.compile(r"(?i)sample|patient|subject|file|run\b")


def widened(sheet: Sheet, id_at: int | None) -> Sheet | None:
    """None unless genes repeat, and other columns tell their rows apart in the same way for all."""
    if not 3 <= len(sheet.columns) <= _MOST_COLUMNS:
        return None
    texts = list(map(as_text, sheet.columns))
    codes = [_codes(text) for text in texts]
    numeric = list(map(holds_numbers, sheet.columns))
    if (id_at := _gene_column(sheet, codes, numeric) if id_at is None else id_at) is None:
        return None
    genes = codes[id_at]
    n_genes, most_rows = _count(genes), int(np.bincount(genes).max())
    varying = [j for j, own in enumerate(codes) if _count(_both(genes, own)) > n_genes]
    varying = [j for j in varying if not is_row_numbers(texts[j])]

    samples, keys = np.zeros_like(genes), list[int]()
    for j in sorted(varying, key=lambda j: (numeric[j], _count(codes[j]))):
        if _count(finer := _both(samples, codes[j])) <= min(2 * most_rows, len(genes) / 2):
            samples, keys = finer, sorted([*keys, j])
    cells, values = _both(genes, samples), [j for j in varying if j not in keys and numeric[j]]
    if not keys or not values:
        return None
    turns = np.zeros_like(genes)
    if _count(cells) < len(cells):  # rows for peptides repeat their protein's value
        repeated = [j for j in values if _count(_both(cells, codes[j])) == _count(cells)]
        if not repeated and len(values) > 1:
            return None
        if not repeated:  # replicates that nothing numbers
            turns = pd.Series(cells).groupby(cells).cumcount().to_numpy()
        values = repeated or values
    columns = _both(samples, turns)
    n_columns = _count(columns)
    if len(genes) < _LEAST_FILLED * n_genes * n_columns or n_columns * len(values) > MAX_COLUMNS:
        return None

    rows = np.full((n_columns, n_genes), -1)
    rows[columns, genes] = np.arange(len(genes))
    first_of_gene, first_of_column = (np.unique(c, return_index=True)[1] for c in (genes, columns))
    names = made_unique(sheet.headings)
    facts = {names[j]: texts[j].take(first_of_column).to_pylist() for j in keys}
    titles = _sample_names(facts, _count(samples))
    described = [id_at, *(j for j in range(len(names)) if j not in varying and j != id_at)]
    described = [j for j in described if not is_row_numbers(texts[j]) or j == id_at]
    note = (
        f"Read as a long table: {quoted(names[id_at])} names the genes, and "
        f"{joined([quoted(name) for name in facts])} the samples."
    )
    return replace(
        sheet,
        headings=(
            *(sheet.headings[j] for j in described),
            *(
                f"{title} {names[j]}" if len(values) > 1 else title
                for j in values
                for title in titles
            ),
        ),
        columns=(
            *(sheet.columns[j].take(first_of_gene) for j in described),
            *(column for j in values for column in _spread(sheet.columns[j], rows)),
        ),
        lines=sheet.lines[first_of_gene],
        line_word=f"from {sheet.line_word}",
        id_at=0,
        annotations=frozenset(range(len(described))),
        subheadings=pd.DataFrame(
            {name: [""] * len(described) + own * len(values) for name, own in facts.items()},
            dtype=str,
        ),
        notes=(*sheet.notes, note),
    )


def _gene_column(sheet: Sheet, codes: list[Ints], numeric: list[bool]) -> int | None:
    def merit(j: int) -> tuple[bool, int]:
        heading = sheet.headings[j]
        return is_id_heading(heading) and not _SAMPLE.search(heading), _count(codes[j])

    naming = [j for j in range(len(codes)) if not numeric[j] or merit(j)[0]]
    best = max(naming, key=merit, default=None)
    return best if best is not None and 1 < _count(codes[best]) <= len(codes[best]) / 2 else None


def _sample_names(facts: dict[str, list[str]], n_samples: int) -> list[str]:
    """One column's cells if they are names, or else all: `wt time 0 replicate 1`."""
    for cells in facts.values():
        if len(set(cells)) == n_samples and not all(map(is_number, cells)):
            return cells
    parts = ([f"{h} {c}" if is_number(c) else c for c in cells] for h, cells in facts.items())
    return [" ".join(filter(None, own)) for own in zip(*parts, strict=True)]


def _spread(column: Column, rows: Ints) -> list[Column]:
    whole = column.combine_chunks()
    taken = (whole.take(pa.array(own, mask=own < 0)) for own in rows)
    return [pa.chunked_array([c.fill_null("") if c.type == pa.string() else c]) for c in taken]


def _codes(text: Column) -> Ints:
    return np.asarray(text.combine_chunks().dictionary_encode().indices, np.int64)


def _both(first: Ints, second: Ints) -> Ints:
    return np.asarray(pd.factorize(first * _count(second) + second)[0])


def _count(codes: Ints) -> int:
    return int(codes.max()) + 1
