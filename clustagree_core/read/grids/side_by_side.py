"""The Sheets of several files, often one for each sample -> one Sheet, joined by gene."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePath

import numpy as np
import pandas as pd
import pyarrow as pa

from clustagree_core._support.wording import Caution, counted, listed, quoted
from clustagree_core.errors import InputError
from clustagree_core.read.columns.headings import named_as_statistics
from clustagree_core.read.columns.samples import one_sample_counts
from clustagree_core.read.grids.cells import as_text, holds_numbers
from clustagree_core.read.grids.grid import MAX_CELLS, Sheet, check_cells
from clustagree_core.read.ids import find_id_column
from clustagree_core.read.names import made_unique


def side_by_side(name: str, paths: Sequence[str], sheets: Sequence[Sheet]) -> Sheet:
    parts = list(map(_part, sheets))
    genes = parts[0][0]
    for (own, _), sheet in zip(parts, sheets, strict=True):
        if not own.isin(genes).any():
            raise InputError(
                f"{sheet.name} shares no gene with {sheets[0].name}: it has {quoted(own[0][0])} "
                f"where that has {quoted(genes[0][0])}. Give only tables of the same genes."
            )
        genes = genes.append(own[~own.isin(genes)])
    check_cells(name, len(genes) * sum(len(columns) for _, columns in parts), MAX_CELLS)
    own_names = [
        sheet.headings[j] for sheet, (_, js) in zip(sheets, parts, strict=True) for j in js
    ]
    self_named = all(own_names) and len(set(own_names)) == len(own_names)
    headings, columns = ["id"], [pa.chunked_array([genes.get_level_values(0).tolist()])]
    for title, sheet, (own, numeric) in zip(_titles(paths), sheets, parts, strict=True):
        rows = own.get_indexer(genes)
        for j in numeric:
            heading = sheet.headings[j]
            headings.append(heading if self_named else f"{title} {heading * (len(numeric) > 1)}")
            columns.append(sheet.columns[j].take(pa.array(rows, mask=rows < 0)).fill_null(""))
    notes = [f"Joined {counted(len(sheets), 'file')} by gene."]
    if not self_named and len(parts[0][1]) == 1 and own_names[0]:
        notes.append(f"The values are from the column {quoted(own_names[0])}.")
    if short := [
        path for path, (own, _) in zip(paths, parts, strict=True) if len(own) < len(genes)
    ]:
        notes.append(Caution(f"Genes that these files do not list are gaps: {listed(short)}."))
    if len(set(paths)) < len(paths):
        notes.append(Caution("Some files have the same name. Name each after its sample."))
    return Sheet(
        name=name,
        headings=tuple(map(str.strip, headings)),
        columns=tuple(columns),
        lines=np.arange(1, len(genes) + 1),
        line_word="gene",
        format=sheets[0].format,
        id_at=0,
        notes=tuple(notes),
    )


def _part(sheet: Sheet) -> tuple[pd.MultiIndex, list[int]]:
    """Each row's name and which of that name it is; and the columns of measurements."""
    every = range(len(sheet.columns))
    id_at = find_id_column(sheet, every) if sheet.id_at is None else sheet.id_at
    numeric = [j for j in every if j != id_at and j not in sheet.annotations]
    numeric = [j for j in numeric if holds_numbers(sheet.columns[j])]
    if id_at is None or not numeric:
        raise InputError(f"{sheet.name} needs a column of gene names and one of numbers.")
    names = made_unique([sheet.headings[j] for j in numeric])
    found = one_sample_counts(names)
    kept = [found[1]] if found else np.flatnonzero(~named_as_statistics(names))
    ids = pd.Series(as_text(sheet.columns[id_at]).to_pylist())
    turns = ids.groupby(ids).cumcount()
    return pd.MultiIndex.from_arrays([ids, turns]), [numeric[at] for at in kept]


def _titles(paths: Sequence[str]) -> list[str]:
    """The files' names without the ending that they share; or else their folders' names."""
    for depth in range(1, 4):
        names = [PurePath(path).parts[-depth:][0] for path in paths]
        if len(set(names)) > 1:
            break
    endings = zip(*(name.split(".")[:0:-1] for name in names), strict=False)
    shared = len(list(takewhile(lambda own: len(set(own)) == 1, endings)))
    return made_unique([name.rsplit(".", shared)[0] for name in names])
