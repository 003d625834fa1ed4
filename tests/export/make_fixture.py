"""A small study that uses every part of the saved format.

`python -m tests.export.make_fixture` writes it in the current format. Files of earlier formats
stay as they are: they are what users have. `version_1_few_genes` is `waves(24, 6, 3, noise=0.7)`
at K = 3.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from clustagree_core.api import open_study
from clustagree_core.pipeline.saved.manifest import VERSION
from clustagree_core.pipeline.saved.write import to_saved
from clustagree_core.progress import Progress
from tests.core.datasets import frame, waves


def full_study(**options):
    means, truth = waves(36, 5, 3)
    names = [f"lib{number}" for number in range(11)]
    rates = 2 ** (8 + 2 * np.repeat(means, [2, 2, 2, 2, 3], axis=1))
    table = frame(np.random.default_rng(0).poisson(rates).astype(float), names)
    table.iloc[4, 2], table.iloc[7] = np.nan, 0
    ids = table.index.tolist()
    sheet = {"sample": names, "time": np.repeat([0, 1, 2, 4, 8], [2, 2, 2, 2, 3])}
    settings = {
        "k": 3,
        "runs": 39,
        "compare": ["pam", "spectral:radius=0.001"],
        "names": ["1=early"],
        "labels": ["wave", pd.Series(truth[:20], ids[:20], name="partial")],
        "samples": pd.DataFrame(sheet | {"include": [True] * 10 + [False]}),
        "genes": ids[:-1],
        "gene_sets": pd.DataFrame(
            {"gene": ids[0:30:3] + ids[1:30:3], "set": ["first wave"] * 10 + ["second wave"] * 10}
        ),
        "descriptions": pd.DataFrame(
            {"gene": ids[:9], "about": [f"protein {n}" for n in range(9)]}
        ),
    }
    study = open_study(table.assign(wave=[f"w{label}" for label in truth]), **settings | options)
    study.run(Progress())
    return study


if __name__ == "__main__":
    study, path = full_study(), Path(__file__).with_name(f"version_{VERSION}.clustagree")
    path.write_bytes(to_saved(study))
    study.analysis().items.to_csv(path.with_suffix(".csv"), index=False)
