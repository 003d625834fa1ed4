"""The table's distinct genes, and the sets that each is in."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Ints, Mask, Texts
from clustagree_core.interpret.enrichment.set_kinds import FUNCTION, kind_of
from clustagree_core.read.gene_sets.reader import GeneSets
from clustagree_core.read.names import match_names

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Ensembl's and RefSeq's version numbers, and the further names of a probe or a protein group.
_SUFFIX = re.compile(r"(?<=\d{6})\.\d+$|\s*(///|;).*")
_NAMES_GENES = re.compile(r"entrez|ncbi|gene.?id|locus", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True, eq=False)
class Catalogue:
    column: str | None  # the annotation that names genes as the sets do; None for the ids
    gene_of_row: Ints  # for each row of the table
    genes: Texts
    sets: Texts
    kinds: Texts  # of the sets
    members: csr_array  # genes x sets

    @property
    def has_function(self) -> Mask:
        return self.in_any(self.kinds == FUNCTION)

    def count_in_sets(self, groups: Mask) -> Ints:
        """From groups x genes to groups x sets."""
        from scipy.sparse import csr_array

        return np.asarray((csr_array(groups, dtype=int) @ self.members).toarray())

    def in_any(self, sets: Mask) -> Mask:
        """Which genes are in at least one of these sets."""
        return np.asarray(self.members @ sets.astype(int) > 0)

    def genes_in(self, rows: Ints) -> Mask:
        return np.bincount(self.gene_of_row[rows], minlength=len(self.genes)) > 0

    def sets_of(self, gene: int) -> Ints:
        start, stop = self.members.indptr[gene : gene + 2]
        return np.asarray(self.members.indices[start:stop])


def build_catalogue(ids: Sequence[str], annotations: pd.DataFrame, sets: GeneSets) -> Catalogue:
    from scipy.sparse import csr_array

    gene_sets, aliases = sets.members, sets.aliases
    listed = list(chain.from_iterable(gene_sets.values()))
    known = {*listed, *aliases}
    column = _best_column(ids, annotations, known)
    cells = ids if column is None else annotations[column].tolist()
    names = [cell if cell in known else _SUFFIX.sub("", cell) for cell in cells]
    matched = match_names(filter(None, names), known)
    spelling = {name: aliases.get(theirs, theirs) for name, theirs in matched.items()}
    # A row with no name in that column is still a gene, and one that may well be unknown.
    named = [spelling.get(name, name) or id_ for name, id_ in zip(names, ids, strict=True)]
    gene_of_row, genes = pd.factorize(np.array(named, object))

    position = {gene: at for at, gene in enumerate(genes)}
    rows = np.fromiter(map(position.get, listed, repeat(-1)), int, len(listed))
    columns = np.repeat(np.arange(len(gene_sets)), list(map(len, gene_sets.values())))
    found = rows >= 0
    shape = len(genes), len(gene_sets)
    return Catalogue(
        column=column,
        gene_of_row=gene_of_row,
        genes=genes,
        sets=np.array(list(gene_sets), object),
        kinds=np.array(list(map(kind_of, gene_sets)), object),
        members=csr_array((found[found], (rows[found], columns[found])), shape),
    )


def _best_column(
    ids: Sequence[str], annotations: pd.DataFrame, known: Collection[str]
) -> str | None:
    def folded(names: Iterable[str]) -> set[str]:
        return {_SUFFIX.sub("", name).strip().casefold() for name in set(names)}

    candidates: dict[str | None, Sequence[str]] = {None: ids}
    for heading, column in annotations.items():
        cells = column.tolist()
        # Lengths and positions would pass for Entrez ids.
        if _NAMES_GENES.search(str(heading)) or not "".join(cells).isdecimal():
            candidates[str(heading)] = cells
    if len(candidates) == 1:
        return None
    wanted = folded(known)
    return max(candidates, key=lambda heading: len(wanted & folded(candidates[heading])))
