"""Whether clusters of samples follow a batch, in words and as a table."""

import pandas as pd

from clustagree_core._support.cache import memoised
from clustagree_core._support.wording import joined, quoted
from clustagree_core.interpret.associations import (
    Association,
    associations,
    batches_followed,
    confounded_with,
    sheet_columns,
)
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.read.design.blocks import advice, is_batch

LEGEND = (
    "How the clusters go with each column of the sample sheet. Cramér's V is 0 for no relation and "
    "1 where one tells the other; p is from shuffling the column. Measurements are in quartiles."
)


@memoised
def batch_sentence(analysis: Analysis) -> str:
    """Empty unless the clusters follow a batch. It is told before anything else."""
    if not (followed := batches_followed(analysis)):
        return ""
    batch, found = followed[0], associations(analysis)
    told = [f"The clusters follow {_with_strengths({name: found[name] for name in followed})}."]
    if confounded := confounded_with(analysis, batch):
        told.append(
            f"But {quoted(batch)} is confounded with {_with_strengths(confounded)}, so this data "
            "cannot show how much of that is biology."
        )
    else:
        told.append("They may reflect how the samples were handled, and not their biology.")
    if batch not in analysis.inputs.block:
        told.append(advice(batch))
    return " ".join(told)


def sheet_sentence(analysis: Analysis) -> str:
    """What else the clusters go with, and the batches that they do not."""
    found, followed = associations(analysis), batches_followed(analysis)
    clear = {name: each for name, each in found.items() if each.is_clear and name not in followed}
    told = [f"The clusters go with {_with_strengths(clear)}."] if clear else []
    for name in found:
        if is_batch(name) and name not in followed:
            told.append(f"They show no clear relation to {_with_strengths({name: found[name]})}.")
            if confounded := confounded_with(analysis, name):
                told.append(f"It is confounded with {_with_strengths(confounded)}.")
    return " ".join(told)


def association_table(analysis: Analysis) -> pd.DataFrame:
    columns = sheet_columns(analysis)
    rows = [
        (name, int(columns[name].max()) + 1, *found, "yes" if found.is_clear else "no")
        for name, found in associations(analysis).items()
    ]
    return pd.DataFrame(rows, columns=["Column", "Levels", "Cramér's V", "p", "Followed"])


def _with_strengths(found: dict[str, Association]) -> str:
    return joined([f"{quoted(n)} (Cramér's V {each.strength:.2f})" for n, each in found.items()], 4)
