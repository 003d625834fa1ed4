"""Small tables that show what became of a file."""

import numpy as np
import pandas as pd

from clustagree_core.prepare.prepared import Prepared
from clustagree_core.read.names import made_unique
from clustagree_core.read.table import Table

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 100


def table_head(table: Table) -> pd.DataFrame:
    ids = pd.DataFrame({table.id_column or "id": table.ids[:PREVIEW_ROWS]})
    values = pd.DataFrame(
        table.values[:PREVIEW_ROWS, :PREVIEW_COLUMNS], columns=table.columns[:PREVIEW_COLUMNS]
    )
    head = pd.concat([ids, values, table.row_annotations.head(PREVIEW_ROWS)], axis=1)
    return head.set_axis(made_unique(list(head.columns)), axis=1)


def set_aside(table: Table, prepared: Prepared) -> pd.DataFrame:
    """The items that are not analysed, each with its reason."""
    absent = np.setdiff1d(np.arange(len(prepared.input_ids)), prepared.kept)
    skipped = table.skipped if prepared.items == "genes" else ()
    return pd.DataFrame(
        {
            "id": [*prepared.input_ids[absent], *(row.id for row in skipped)],
            "reason": [*prepared.notes[absent], *(row.reason for row in skipped)],
        }
    )
