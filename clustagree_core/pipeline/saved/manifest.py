"""The JSON part of a saved analysis. A change to it, or to a type in it, is a new version."""

from typing import Any

from msgspec import Struct, field

from clustagree_core.judge.separation import Separation
from clustagree_core.judge.structure import Structure
from clustagree_core.read.design.design import Design
from clustagree_core.read.formats.gene_lists import GeneList
from clustagree_core.read.table import Labelling, Layout, SkippedRow

FORMAT, VERSION = "clustagree analysis", 2
ENDING = ".clustagree"
SAVED_NAME = f"analysis{ENDING}"
MANIFEST = "analysis.json"
SCATTER_ARRAYS = ("offsets", "deviations", "residuals")

Columns = dict[str, list[str]]


class Header(Struct):
    format: str
    version: int


class TablePart(Struct, kw_only=True):
    name: str
    format: str
    id_column: str
    ids: tuple[str, ...]
    columns: tuple[str, ...]
    row_annotations: Columns
    column_annotations: Columns
    skipped: tuple[SkippedRow, ...]
    notes: tuple[str, ...]
    skipped_columns: tuple[SkippedRow, ...] = ()
    intensities: bool = False
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    measures: tuple[str, ...] = ()
    measure: str = ""
    doubt: str = ""


class SheetPart(Struct, kw_only=True):
    design: Design
    annotations: Columns
    notes: tuple[str, ...]
    edited: bool = False


class PreparedPart(Struct, kw_only=True):
    features: Design
    notes: list[str]
    steps: tuple[str, ...]
    scale: str
    size_factors: dict[str, float]
    freedom: int = 0  # of the residuals, where replicates give some
    tests: tuple[str, ...] = ()  # the rows of tests.npy


class Manifest(Header, kw_only=True):
    written_by: str
    settings: dict[str, Any]
    table: TablePart
    layout: Layout
    origins: dict[str, str]
    labels: tuple[str | Labelling, ...]
    samples: SheetPart | None
    genes: GeneList | None
    gene_sets: dict[str, tuple[str, ...]] | None
    descriptions: Columns | None
    prepared: PreparedPart | None = None  # None: it holds only inputs and settings
    structure: Structure | None = None
    clustered: list[str] = field(default_factory=list)  # the rows of clusterings.npy
    refused: dict[str, str] = field(default_factory=dict)  # the others, with their reasons
    separation: Separation | None = None
    sigma: float | None = None  # the estimate that the runs were made with
    block: tuple[str, ...] = ("none",)  # version 1 knew no blocks
    gene_aliases: dict[str, str] = field(default_factory=dict)  # of the genes in the sets
    gene_set_notes: tuple[str, ...] = ()
    cautions: list[str] = field(default_factory=list)  # which of the notes and steps are cautions
    digests: dict[str, str] = field(default_factory=dict)  # of what the results were made with
