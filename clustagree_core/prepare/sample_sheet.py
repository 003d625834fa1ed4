"""Sample sheets: uploaded, edited on the page, or exported."""

from dataclasses import asdict, dataclass

import pandas as pd

from clustagree_core.io.source import Source
from clustagree_core.io.table import Table
from clustagree_core.prepare.design import Design


@dataclass(frozen=True, kw_only=True, eq=False)
class SampleSheet:
    design: Design  # in the table's column order
    annotations: pd.DataFrame  # text, a row for each of the table's columns
    notes: tuple[str, ...]


def read_sample_sheet(source: Source, table: Table) -> SampleSheet:
    raise NotImplementedError


def design_frame(design: Design) -> pd.DataFrame:
    return pd.DataFrame(map(asdict, design.samples)).rename(columns={"name": "sample"})


def design_from_frame(frame: pd.DataFrame, table: Table) -> Design:
    raise NotImplementedError
