"""The user's files, once read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import starmap, zip_longest
from typing import Self

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Ints
from clustagree_core._support.hashing import fingerprint
from clustagree_core._support.wording import listed
from clustagree_core.errors import InputError
from clustagree_core.read.design.blocks import NONE, Block, blocks_among, is_individual
from clustagree_core.read.design.design import Design
from clustagree_core.read.design.sample_sheet import (
    SampleSheet,
    read_sample_sheet,
    understood_again,
)
from clustagree_core.read.design.table_design import TableDesign, table_design
from clustagree_core.read.formats.gene_lists import (
    GeneList,
    read_descriptions,
    read_gene_list,
)
from clustagree_core.read.formats.labels import labels_for, read_labels
from clustagree_core.read.gene_sets.reader import GeneSets, read_gene_sets
from clustagree_core.read.grids.source import Source
from clustagree_core.read.names import find_columns, made_unique, match_names
from clustagree_core.read.table import Labelling, Layout, Table
from clustagree_core.read.table_reader import read_table

PASTED = "pasted"  # how the name of text that was never a file starts
BETWEEN_ORIGINS = "\0"  # which no path can hold


@dataclass(frozen=True, kw_only=True, eq=False)
class Inputs:
    table: Table
    source: Source | None = None  # kept so that it can be read with another layout
    layout: Layout = field(default_factory=Layout)
    labels: tuple[str | Labelling, ...] = ()  # annotation columns by name, and label files
    samples: SampleSheet | None = None  # None: from the table's own groups or names
    block: tuple[str, ...] = ()  # the blocks that were asked for, or `none`
    genes: GeneList | None = None
    gene_sets: GeneSets | None = None
    descriptions: pd.DataFrame | None = None  # a row for each row of the table
    # The file, if any, behind "data", each field above and each `labels_role`.
    origins: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def design_source(self) -> SampleSheet | TableDesign:
        return self.samples or table_design(self.table, self.block)

    @property
    def design(self) -> Design:
        return self.design_source.design

    @cached_property
    def facts(self) -> pd.DataFrame:
        """The columns that can be blocks: all that describes the samples, and their replicate."""
        facts, replicates = self.annotations("samples"), [s.replicate for s in self.design.samples]
        return (
            facts.assign(replicate=replicates)
            if "replicate" not in facts and any(replicates)
            else facts
        )

    @cached_property
    def blocks(self) -> list[Block]:
        return blocks_among(self.facts, self.block)

    @cached_property
    def sources(self) -> Ints:
        """For each sample, a number that it shares with its replicates or its donor's others."""
        donors = (cells for name, cells in self.facts.items() if is_individual(str(name)))
        if (cells := next((c for c in donors if c[c != ""].duplicated().any()), None)) is None:
            classes = isinstance(self.design_source, TableDesign) and self.design_source.described
            return np.arange(len(self.table.columns)) if classes else self.design.source_of()
        return np.where(cells == "", -1 - np.arange(len(cells)), pd.factorize(cells)[0])

    @property
    def notes(self) -> list[str]:
        """How the files were read."""
        table, (rows, columns) = self.table, self.table.values.shape
        read = f"Read {table.name} as {table.format}: {rows:,} genes in {columns:,} samples."
        noted = (each for each in self.labels if isinstance(each, Labelling))
        parts = table, self.design_source, self.genes, self.gene_sets, *noted
        return [read, *(note for part in parts if part for note in part.notes)]

    @cached_property
    def key(self) -> str:
        """A fingerprint of the inputs that preparation depends on."""
        blocks = [(block.name, block.levels.tolist(), block.asked) for block in self.blocks]
        return fingerprint(self.table.key, self.design, blocks, self.genes and self.genes.ids)

    @cached_property
    def annotations_key(self) -> str:
        """A fingerprint of the labels, annotations, gene sets, file names and notes."""
        frames = self.samples.annotations if self.samples else None, self.descriptions
        texts = [None if frame is None else frame.to_dict("list") for frame in frames]
        return fingerprint(self.labels, texts, self.gene_sets, self.origins, self.notes, self.block)

    def annotations(self, items: str) -> pd.DataFrame:
        """The text that describes each gene, or each sample."""
        if items == "genes":
            return _side_by_side(self.table.row_annotations, self.descriptions)
        described = self.samples and self.samples.annotations
        annotations = _side_by_side(self.table.column_annotations, described)
        conditions = [sample.condition for sample in self.design.samples]
        has_own = any(str(name).casefold() == "condition" for name in annotations)
        if 1 < len(set(conditions)) < len(conditions) and not has_own:
            annotations = annotations.assign(condition=conditions)
        return annotations

    def labels_of(self, labels: str | Labelling, items: str) -> tuple[str, tuple[str, ...]]:
        """The label set's name, and a label or "" for each gene or sample of the table."""
        if isinstance(labels, Labelling):
            ids = self.table.ids if items == "genes" else self.table.columns
            return labels.name, labels_for(labels, ids)
        annotations = self.annotations(items)
        if annotations.columns.empty:
            raise InputError(
                f"{self.table.name} has no labels {labels!r} for its {items}. Give a label file."
            )
        [column] = find_columns(self.table.name, [labels], list(annotations.columns))
        return labels, tuple(annotations.iloc[:, column])

    def with_file(self, role: str, source: Source | None, path: str | None = None) -> Self:
        """Read `source` into the field `role`; None empties it. Label files are added."""
        if source is None:
            return self.with_part(role, None)
        origin = _origin(source, path)
        if role == "labels":
            new = read_labels(source, items=(self.table.columns, self.table.ids))
            origins = {**self.origins, labels_role(new): origin}
            return replace(self, labels=(*self.labels, new), origins=origins)
        readers = {
            "samples": lambda: read_sample_sheet(source, self.table, self.block),
            "genes": lambda: read_gene_list(source, self.table.ids),
            "descriptions": lambda: _by_row(read_descriptions(source), self.table, source.name),
        }
        return self.with_part(role, readers[role](), origin)

    def with_gene_sets(self, sources: Sequence[Source], paths: Sequence[str | None] = ()) -> Self:
        origin = BETWEEN_ORIGINS.join(starmap(_origin, zip_longest(sources, paths)))
        return self.with_part("gene_sets", read_gene_sets(*sources), origin)

    def with_part(self, role: str, part: object, origin: str = "") -> Self:
        return replace(self, origins={**self.origins, role: origin}, **{role: part})  # type: ignore[arg-type]

    def with_blocks(self, names: Sequence[str]) -> Self:
        """A column of the sheet that becomes a block is no longer part of the conditions."""
        headings = list(self.facts.columns)
        wanted = [name for name in names if name.casefold() != NONE]
        if wanted and not headings:
            raise InputError(
                f"A block is a column of the sample sheet. Give one with {wanted[0]!r}."
            )
        found = [headings[at] for at in find_columns("The sample sheet", wanted, headings)]
        block = (*[NONE] * (len(wanted) < len(names)), *found)
        sheet = self.samples
        if sheet and not sheet.edited and set(found) != set(self.block) - {NONE}:
            sheet = understood_again(sheet, self.table, block)
        return replace(self, block=block, samples=sheet)

    def with_design(self, design: Design) -> Self:
        annotations = self.samples.annotations if self.samples else pd.DataFrame()
        notes = ("The sample sheet was edited.",)
        return self.with_part(
            "samples", SampleSheet(design=design, annotations=annotations, notes=notes, edited=True)
        )


def labels_role(labelling: Labelling) -> str:
    return f"labels {fingerprint(labelling)[:16]}"


def read_inputs(source: Source, layout: Layout | None = None, path: str | None = None) -> Inputs:
    layout, origins = layout or Layout(), {"data": _origin(source, path)}
    return Inputs(table=read_table(source, layout), source=source, layout=layout, origins=origins)


def _origin(source: Source, path: str | None) -> str:
    names = BETWEEN_ORIGINS.join(part.name for part in source.parts or [source])
    return path or ("" if source.name.startswith(PASTED) else names)


def _by_row(described: pd.DataFrame, table: Table, file: str) -> pd.DataFrame:
    by_id = described.set_index(described.columns[0])
    by_id = by_id[~by_id.index.duplicated()]
    spelling = match_names(table.ids, by_id.index)
    if not spelling:
        raise InputError(
            f"None of the genes in {file} is in the table: it has {listed(by_id.index[:1])} where "
            f"the table has {listed(table.ids[:1])}. Use the same kind of name in both."
        )
    return by_id.reindex(list(map(spelling.get, table.ids)), fill_value="").reset_index(drop=True)


def _side_by_side(first: pd.DataFrame, second: pd.DataFrame | None) -> pd.DataFrame:
    if second is None:
        return first
    both = pd.concat([first, second], axis=1).fillna("")
    return both.set_axis(made_unique(list(both.columns)), axis=1)
