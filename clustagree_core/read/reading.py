"""The options that say how the data is read, and what goes with it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from clustagree_core._support.options import option

if TYPE_CHECKING:  # the command's --help need not wait for it
    import pandas as pd

type FilePath = str | os.PathLike[str]
type Tabular = FilePath | "pd.DataFrame"
type Labels = Tabular | "pd.Series" | Mapping[Any, Any] | ArrayLike

LAYOUT_OPTIONS = (
    "sheet",
    "heading_row",
    "measure",
    "layer",
    "obsm",
    "id_column",
    "columns",
    "transpose",
)
_FILE, _NAME = {"metavar": "FILE"}, {"metavar": "NAME"}
_TABLE = "path or DataFrame"


@dataclass(frozen=True, kw_only=True)
class TableReading:
    samples: Tabular | None = option(
        None, "the sample sheet: conditions, times and replicates", "read", flag=_FILE, types=_TABLE
    )
    block: Sequence[str] | None = option(
        None,
        "a column of the sample sheet to remove as a batch or donor effect; `none` keeps those "
        "named so from being blocks",
        "read",
        flag={"metavar": "COLUMN"},
    )
    sheet: str | None = option(None, "of a workbook (default: its first table)", "read", flag=_NAME)
    heading_row: int | None = option(
        None, "the line that names the columns; 0 for none", "read", flag={"metavar": "LINE"}
    )
    measure: str | None = option(
        None, "where each sample has several, such as counts and FPKM", "read", flag=_NAME
    )
    layer: str | None = option(None, "of an AnnData (default: X)", "read", flag=_NAME)
    obsm: str | None = option(None, "of an AnnData: an embedding to cluster", "read", flag=_NAME)
    id_column: str | None = option(None, "the column of gene names", "read", flag=_NAME)
    columns: Sequence[str] | None = option(
        None, "the sample columns", "read", flag=_NAME | {"nargs": "+", "action": "extend"}
    )
    transpose: bool = option(False, "the table has samples in rows", "read")


@dataclass(frozen=True, kw_only=True)
class Reading(TableReading):
    labels: Sequence[Labels] | Labels | None = option(
        None,
        "an existing clustering to judge, such as a column or a label file",
        "read",
        flag={"metavar": "COLUMN_OR_FILE"},
        types="str, path, Series, mapping or array, or a list of them",
    )
    genes: FilePath | Iterable[str] | None = option(
        None, "keep only the genes that it lists", "read", flag=_FILE, types="path or list of str"
    )
    gene_sets: Sequence[Tabular] | Tabular | None = option(
        None,
        "for enrichment: GMT, GMX, GAF, OBO, or a table of genes and sets",
        "read",
        flag=_FILE,
        types=f"{_TABLE}, or a list of them",
    )
    descriptions: Tabular | None = option(
        None, "text about each gene, its id first", "read", flag=_FILE, types=_TABLE
    )
