"""Lists of genes, gene sets and gene descriptions."""

from dataclasses import dataclass

import pandas as pd

from clustagree_core.io.source import Source


@dataclass(frozen=True, kw_only=True)
class GeneList:
    name: str
    ids: tuple[str, ...]
    notes: tuple[str, ...] = ()


def read_gene_list(source: Source) -> GeneList:
    return GeneList(name=source.stem, ids=tuple(source.utf8().decode().split()))


def read_gene_sets(source: Source) -> dict[str, tuple[str, ...]]:
    rows = (line.split("\t") for line in source.utf8().decode().splitlines())
    return {row[0]: tuple(row[2:]) for row in rows}


def read_descriptions(source: Source) -> pd.DataFrame:
    raise NotImplementedError
