"""Reading a table from its path, beside a plain `pandas.read_csv`."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.measure import print_table, timed
from clustagree_core.read.grids.source import Source
from clustagree_core.read.table_reader import read_table

COLUMNS = 100
REPEATS = 7


def table(kind: str, n_rows: int) -> pd.DataFrame:
    rng, shape = np.random.default_rng(0), (n_rows, COLUMNS)
    counts = kind == "counts"
    values = rng.negative_binomial(1, 0.003, shape) if counts else rng.normal(size=shape).round(4)
    ids = pd.Index([f"ENSG{i:011}" for i in range(n_rows)], name="gene")
    frame = pd.DataFrame(values, ids, [f"sample{j}" for j in range(COLUMNS)])
    return frame.mask(rng.random(shape) < 0.02) if "gaps" in kind else frame


def race(path: Path, kind: str, n_rows: int) -> dict[str, object]:
    table(kind, n_rows).to_csv(path, na_rep="NA")
    ours = timed(lambda: read_table(Source.from_path(path)), REPEATS)[0]
    theirs = timed(partial(pd.read_csv, path), REPEATS)[0]
    return {
        "Table": f"{n_rows:,} × {COLUMNS} {kind}",
        "MB": path.stat().st_size / 1e6,
        "Ours": 1000 * ours,
        "pandas.read_csv": 1000 * theirs,
        "Ratio": f"{ours / theirs:.2f}×",
    }


def main() -> None:
    jobs = [(kind, 60_000) for kind in ("counts", "log ratios with gaps", "log ratios")]
    jobs += [("log ratios", 20_000), ("log ratios", 200_000)]
    with TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        print_table("Reading a text table (ms)", (race(path, *job) for job in jobs))
