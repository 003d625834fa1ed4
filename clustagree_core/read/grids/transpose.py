"""A Sheet with samples in rows -> one with samples in columns."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pandas as pd
import pyarrow as pa

from clustagree_core._support.wording import Caution, listed
from clustagree_core.errors import InputError
from clustagree_core.read.columns.glance import Glance
from clustagree_core.read.grids.cells import as_labels, as_text, holds_numbers
from clustagree_core.read.grids.grid import MAX_COLUMNS, Sheet
from clustagree_core.read.grids.header_rows import SAMPLE_FACT
from clustagree_core.read.ids import is_label_heading, is_row_numbers
from clustagree_core.read.names import made_unique

_EDGE = 10
_MORE_FACTS = re.compile(
    r"age|sex|gender|stage|grade|status|rep|lane|rin|weight|bmi|survival|target|outcome|diagnosis"
    r"|(time|age|dose|survival|sample|patient|subject)[ _.].*",
    re.IGNORECASE,
)


def transposed(sheet: Sheet, names_at: int | None, labels: Collection[int] = ()) -> Sheet:
    """The column `names_at` gives the headings, and `labels` and text describe the samples."""
    n_samples, names = len(sheet.lines), made_unique(sheet.headings)
    others = [j for j in range(len(names)) if j != names_at]
    genes = [j for j in others if j not in labels and _is_gene(sheet, j, names_at or 0)]
    strays = _strays(sheet, genes)
    genes = [j for j in genes if j not in strays]
    if not genes or n_samples > MAX_COLUMNS:
        raise InputError(
            f"{sheet.name} cannot be transposed: that needs a column of numbers for each gene, "
            f"and a row for each of at most {MAX_COLUMNS:,} samples."
        )
    facts = {
        names[j]: ["", *as_labels(sheet.columns[j]).to_pylist()]
        for j in sorted(set(others) - set(genes))
    }
    samples = [f"sample {i + 1}" for i in range(n_samples)]
    if names_at is not None:
        samples = as_text(sheet.columns[names_at]).to_pylist()
    texts = (c if c.type == pa.string() else as_text(c) for c in (sheet.columns[j] for j in genes))
    cells = pa.concat_arrays([chunk for column in texts for chunk in column.chunks])
    rows = [cells.take(np.arange(i, len(cells), n_samples)) for i in range(n_samples)]
    ids = [sheet.headings[j] or names[j] for j in genes]
    described = [sheet.subheadings[name].iloc[genes].tolist() for name in sheet.subheadings]
    notes = ["Transposed: the file's rows are the samples."]
    if facts:
        notes.append(f"Kept as annotations of the samples, not as genes: {listed(facts)}.")
    if strays:
        unlike = listed(names[j] for j in strays)
        notes.append(Caution(f"These columns hold numbers but are unlike the genes: {unlike}."))
    blanks = [""] * len(described)
    return replace(
        sheet,
        headings=("id", *sheet.subheadings.columns, *samples),
        columns=tuple(
            pa.chunked_array([column], pa.string()) for column in (ids, *described, *rows)
        ),
        lines=np.array(genes) + 1,
        line_word="column",
        id_at=0,
        annotations=frozenset(range(1 + len(described))),
        subheadings=pd.DataFrame({k: blanks + v for k, v in facts.items()}, dtype=str),
        footers=(),
        notes=(*sheet.notes, *notes),
    )


def _strays(sheet: Sheet, genes: list[int]) -> list[int]:
    """Columns at either end, such as a patient's weight, of a kind that hardly any gene is."""
    if len(genes) < 2 * _EDGE:
        return []
    some = sorted({*genes[:_EDGE], *genes[:: -(-len(genes) // 200)], *genes[-_EDGE:]})
    glance = Glance.at([sheet.columns[j] for j in some])
    low, _, high, negative, fractions = glance.traits.T
    signs = np.array([[" " in sheet.headings[j] for j in some], negative > 0.1, fractions == 0])
    signs[1:] &= (high > low) & glance.is_evidence
    rare = signs[signs[:, _EDGE // 2 : -_EDGE // 2].mean(axis=1) < 0.02].any(axis=0)
    odd = {j for j, is_rare in zip(some, rare, strict=True) if is_rare}.__contains__
    return [*takewhile(odd, genes[:_EDGE]), *takewhile(odd, genes[: -_EDGE - 1 : -1])]


def _is_gene(sheet: Sheet, j: int, names_at: int) -> bool:
    heading, column = sheet.headings[j], sheet.columns[j]
    if (
        SAMPLE_FACT.fullmatch(heading)
        or _MORE_FACTS.fullmatch(heading)
        or is_label_heading(heading)
    ):
        return False
    return holds_numbers(column) and not (j < names_at and is_row_numbers(column))
