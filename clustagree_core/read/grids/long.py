"""A Sheet with a row for each gene and sample -> one with a column for each sample."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from clustagree_core._support.arrays import Ints
from clustagree_core._support.wording import Caution, joined, listed, quoted
from clustagree_core.errors import InputError
from clustagree_core.read.grids.cells import NUMBER_WITH, as_floats, is_number, matches
from clustagree_core.read.grids.grid import MAX_COLUMNS, Column, Sheet
from clustagree_core.read.grids.long_roles import (
    LongColumns,
    Roles,
    both,
    gene_columns,
    names_samples,
    plain_roles,
    report_roles,
)
from clustagree_core.read.names import made_unique

_MOST_COLUMNS = 200
_LEAST_FILLED = 0.3


def widened(sheet: Sheet, id_at: int | None) -> Sheet | None:
    """None unless genes repeat, and other columns tell their rows apart in the same way for all."""
    if not 3 <= len(sheet.columns) <= _MOST_COLUMNS:
        return None
    table = LongColumns(sheet)
    runs = [table.count(j) for j, heading in enumerate(sheet.headings) if names_samples(heading)]
    if set(runs) == {1} and table.quantities() and not table.has_channels():
        raise InputError(
            f"{sheet.name} seems to be a report on a single run, so it has no samples to compare. "
            "Export all the runs together or, if it has samples, choose their columns (--columns)."
        )
    if not (genes := gene_columns(table) if id_at is None else [id_at]):
        return None
    report = report_roles(table, genes)
    roles = report or plain_roles(table, genes[0])
    if not (report and table.has_channels()) and (wide := _pivoted(sheet, table, roles)):
        return wide
    if table.sample is None or not table.varying([table.sample], roles.gene):
        return None
    sample, gene = quoted(sheet.headings[table.sample]), quoted(sheet.headings[roles.gene])
    if table.has_channels():
        note = Caution(
            f"Each column mixes rows from {table.count(table.sample)} values of {sample}. If those "
            "are different samples, give a table with a column for each."
        )
        return replace(sheet, id_at=roles.gene, notes=(*sheet.notes, note))
    cause = (
        "most genes are missing from most samples"
        if roles.values and roles.keys
        else "no column has one number for each gene in each sample"
    )
    raise InputError(
        f"{sheet.name} seems to be a long table, with genes under {gene} and samples under "
        f"{sample}, but {cause}. Choose the column of gene names (--id-column) or, if it is "
        "not long, the sample columns (--columns)."
    )


def _pivoted(sheet: Sheet, table: LongColumns, roles: Roles) -> Sheet | None:
    if not roles.keys or not (values := roles.values):
        return None
    genes, columns = table.codes[roles.gene], table.groups(*roles.keys)
    cells = both(genes, columns)
    if not roles.in_parts and table.varying(values, roles.gene, *roles.keys):
        turns = pd.Series(cells).groupby(cells).cumcount()  # replicates that nothing numbers
        columns = both(columns, turns.to_numpy())
    first_of_gene, first_of_column = (np.unique(c, return_index=True)[1] for c in (genes, columns))
    shape = len(first_of_column), len(first_of_gene)
    if len(genes) < _LEAST_FILLED * shape[0] * shape[1] or shape[0] * len(values) > MAX_COLUMNS:
        return None

    rows = np.full(shape, -1)
    rows[columns, genes] = np.arange(len(genes))
    names = made_unique(sheet.headings)
    facts = {names[j]: table.texts[j].take(first_of_column).to_pylist() for j in roles.keys}
    titles = _sample_names(facts, table.count(*roles.keys))
    varying = table.varying(table.every, roles.gene)
    described = [roles.gene, *(j for j in table.every if j not in varying and j != roles.gene)]
    notes = [
        f"Read as a long table: {quoted(names[roles.gene])} names the genes, and "
        f"{joined([quoted(name) for name in facts])} the samples. The values are from "
        f"{listed(names[j] for j in values)}."
    ]
    measures = ("",) * len(described) + tuple(names[j] for j in values for _ in titles)
    numbers = [sheet.columns[j] for j in values]
    if roles.in_parts:
        numbers = [_summed(table.texts[j], cells) for j in values]
        notes.append(
            Caution(
                f"Where one {quoted(names[roles.gene])} has several rows in a sample, as for its "
                "ions, their values were added up. Another column can name the genes "
                "(--id-column)."
            )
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
            *(column for own in numbers for column in _spread(own, rows)),
        ),
        lines=sheet.lines[first_of_gene],
        line_word=f"from {sheet.line_word}",
        id_at=0,
        annotations=frozenset(range(len(described))),
        measures=measures if roles.reported or len(values) == 1 else (),
        subheadings=pd.DataFrame(
            {name: [""] * len(described) + own * len(values) for name, own in facts.items()},
            dtype=str,
        ),
        notes=(*sheet.notes, *notes),
    )


def _summed(text: Column, cells: Ints) -> Column:
    """For each row, the total of those in its cell. A word is an ion that was not measured."""
    mark = max(".,", key=lambda mark: matches(text, NUMBER_WITH[mark]).sum())
    numbers = pd.Series(as_floats(text, mark)[0].to_numpy())
    totals = numbers.groupby(cells).sum(min_count=1).to_numpy()
    return pa.chunked_array([pa.array(totals[cells], from_pandas=True)])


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
