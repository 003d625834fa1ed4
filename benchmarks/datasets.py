"""Inputs for the benchmarks: real data where it is at hand, and simulated shapes."""

from pathlib import Path

import numpy as np
import pandas as pd

from clustagree_core.server.examples import FOLDER

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def simulated(n_items: int, n_features: int, k: int, seed: int = 0) -> pd.DataFrame:
    """Overlapping clusters of unequal size, as in real data, with a `truth` column."""
    rng = np.random.default_rng([seed, n_items, n_features])
    truth = rng.choice(k, n_items, p=rng.dirichlet(np.full(k, 5.0)))
    patterns = rng.normal(size=(k, n_features))
    noise = rng.uniform(0.5, 1.5, (n_items, 1)) * max(1, np.sqrt(n_features / 25))
    return pd.DataFrame(
        (patterns[truth] + noise * rng.normal(size=(n_items, n_features))).round(4),
        index=pd.Index([f"g{number}" for number in range(n_items)], name="gene"),
        columns=[f"t{number}" for number in range(n_features)],
    ).assign(truth=[f"class {label}" for label in truth])


def sporulation(n_genes: int) -> pd.DataFrame:
    """Chu's 477 or 6,118 genes; a simulated table of that shape where they are absent."""
    path = REAL_DATA / f"chu1998_sporulation_{n_genes}.csv"
    if not path.exists():
        return simulated(n_genes, 7, 7)
    return pd.read_csv(path, index_col=0).rename(columns={"temporal_class": "truth"})


def leukaemia() -> pd.DataFrame:
    return pd.read_csv(FOLDER / "golub_leukaemia.csv", index_col=0)
