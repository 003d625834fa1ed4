"""Small tables that show what became of a file."""

import numpy as np
import pandas as pd
from xlsxwriter.utility import xl_col_to_name

from clustagree_core.prepare.prepared import Prepared
from clustagree_core.read.outline import Outline
from clustagree_core.read.table import Table


def raw_grid(outline: Outline, table: Table | None) -> pd.DataFrame:
    """The file's cells by line, under each column's letter and role."""
    grid = pd.DataFrame.from_dict(outline.rows, orient="index").fillna("")
    headings = dict(zip(outline.places, outline.headings, strict=True))
    roles = _roles(table)
    titles = (f"{xl_col_to_name(at)} {roles.get(headings.get(at), '')}" for at in grid.columns)
    return grid.set_axis([title.strip() for title in titles], axis=1).rename_axis("line")


def _roles(table: Table | None) -> dict[str | None, str]:
    if table is None or table.doubt:
        return {}
    return (
        dict.fromkeys([*table.row_annotations, *table.column_annotations], "· annotation")
        | dict.fromkeys(table.columns, "· sample")
        | {table.id_column: "· gene names"}
    )


def set_aside(table: Table, prepared: Prepared) -> pd.DataFrame:
    """The items that are not analysed, each with its reason."""
    absent = np.setdiff1d(np.arange(len(prepared.input_ids)), prepared.kept)
    skipped = table.skipped_of(prepared.items)
    return pd.DataFrame(
        {
            "id": [*prepared.input_ids[absent], *(row.id for row in skipped)],
            "reason": [*prepared.notes[absent], *(row.reason for row in skipped)],
        }
    )
