"""Which columns of a long table name the genes, name the samples, and hold the values."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Ints
from clustagree_core._support.wording import words_of
from clustagree_core.read.columns.headings import stems
from clustagree_core.read.columns.measures import QUANTITY
from clustagree_core.read.grids.cells import as_text, holds_numbers
from clustagree_core.read.grids.grid import Sheet
from clustagree_core.read.ids import is_id_heading, is_row_numbers

# These are matched against a heading's words. The surest sign of the samples is first.
_SAMPLE = [rf"(?:^| ){word}(?: ?name| id)?$" for word in ("file", "sample", "run", "replicate")]
_OF_SAMPLE = re.compile(r"sample|patient|subject|file|run\b")
_FACTOR = re.compile(r"\b(?:condition|treatment|channel|label type)$|^(?:time|group)\b")
_WHOLE = re.compile(r"\b(?:gene|protein)s?\b")
_PART = re.compile(r"\b(?:peptide|sequence|precursor|molecule|compound|transition)\b")
_ION = re.compile(r"\b(?:charge|precursor|fragment|transition|sequence)\b")


@dataclass(frozen=True)
class Roles:
    gene: int
    keys: list[int]  # together they name the sample
    values: list[int]
    reported: bool = False  # by a mass spectrometer, so each column of values is a measure
    in_parts: bool = False  # a gene's rows in one sample are its peptides or ions, not replicates


class LongColumns:
    """A sheet's columns as codes, which tell quickly what varies with what."""

    def __init__(self, sheet: Sheet) -> None:
        self.headings, self.words = sheet.headings, list(map(words_of, sheet.headings))
        self.texts = list(map(as_text, sheet.columns))
        encoded = (text.combine_chunks().dictionary_encode() for text in self.texts)
        self.codes = [np.asarray(each.indices, np.int64) for each in encoded]
        self.numeric = list(map(holds_numbers, sheet.columns))
        self.every = [j for j, text in enumerate(self.texts) if not is_row_numbers(text)]
        self.repeating = [j for j in self.every if 1 < self.count(j) <= len(sheet.lines) / 2]
        headed = (j for each in _SAMPLE for j in self.repeating if re.search(each, self.words[j]))
        self.sample = next(headed, None)

    def groups(self, *columns: int) -> Ints:
        """A number for each row, which rows share if they agree in these columns."""
        return reduce(both, (self.codes[j] for j in columns))

    def count(self, *columns: int) -> int:
        return int(self.groups(*columns).max()) + 1

    def varying(self, among: list[int], *within: int) -> list[int]:
        groups = self.groups(*within)
        return [j for j in among if both(groups, self.codes[j]).max() > groups.max()]

    def quantities(self) -> list[int]:
        """The amounts, if this is a report on ions."""
        found = [j for j in self.every if self.numeric[j] and QUANTITY.search(self.words[j])]
        return found if any(map(_ION.search, self.words)) else []

    def has_channels(self) -> bool:
        """Whether numbered columns, such as TMT's, are samples already."""
        own = stems([self.headings[j] for j in self.every if self.numeric[j]])
        return any("#" in stem and uses > 2 for stem, uses in Counter(own).items())


def names_samples(heading: str) -> bool:
    return any(re.search(each, words_of(heading)) for each in _SAMPLE)


def both(first: Ints, second: Ints) -> Ints:
    return np.asarray(pd.factorize(first * (second.max() + 1) + second)[0])


def gene_columns(table: LongColumns) -> list[int]:
    """Those that could name the genes, the likeliest first."""

    def merit(j: int) -> tuple[bool, int]:
        words = table.words[j]
        named = is_id_heading(table.headings[j]) or (_WHOLE.search(words) and not table.numeric[j])
        return bool(named) and not _OF_SAMPLE.search(words), table.count(j)

    naming = [j for j in table.every if is_id_heading(table.headings[j]) or not table.numeric[j]]
    naming = sorted(naming, key=merit, reverse=True)
    if table.sample is None:
        return [j for j in naming[:1] if j in table.repeating]
    return table.varying([j for j in naming if j in table.repeating], table.sample)


def report_roles(table: LongColumns, genes: list[int]) -> Roles | None:
    """For a mass spectrometer's report, with a row for each ion in each run. None for others."""
    words = table.words
    if table.sample is None or not (quantities := table.quantities()):
        return None
    keys = [table.sample, *(j for j in table.repeating if _FACTOR.search(words[j]))]
    facts = {*table.repeating} - {*table.varying(table.repeating, *keys), *quantities}
    naming = sorted(facts, key=lambda j: (j != table.sample, j))
    quantities = table.varying(quantities, *keys)
    parts = [j for j in genes if _PART.search(words[j]) and not table.numeric[j]]
    # The program's own figure for a protein is better than any sum of ours.
    for gene in [j for j in genes if _WHOLE.search(words[j])] + parts or genes[:1]:
        ions = table.varying(quantities, gene, *keys)
        if own := [j for j in table.varying(quantities, gene) if j not in ions]:
            return Roles(gene, naming, own, reported=True)
    gene = max(parts or genes[:1], key=table.count)
    values = [j for j in table.varying(quantities, gene) if "log" not in words[j]]
    return Roles(gene, naming, values, reported=True, in_parts=True)


def plain_roles(table: LongColumns, gene: int) -> Roles:
    """The keys are the columns that tell a gene's rows apart in the same way for all genes."""
    genes, varying = table.codes[gene], table.varying(table.every, gene)
    most = min(2 * np.bincount(genes).max(), len(genes) / 2)
    samples: Ints = np.zeros_like(genes)
    keys: list[int] = []
    for j in sorted(varying, key=lambda j: (table.numeric[j], table.count(j))):
        if (finer := both(samples, table.codes[j])).max() + 1 <= most:
            samples, keys = finer, sorted([*keys, j])
    values = [j for j in varying if j not in keys and table.numeric[j]]
    # Rows for peptides repeat their protein's value. One that differs may be of replicates.
    unsteady = table.varying(values, gene, *keys)
    steady = [j for j in values if j not in unsteady]
    return Roles(gene, keys, values if len(values) == 1 else steady)
