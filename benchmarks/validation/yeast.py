"""The sporulation result of Liu et al. (2008), section 4, beside ours."""

from collections.abc import Iterator

import pandas as pd

from benchmarks.datasets import REAL_DATA
from clustagree_core import assess

SEEDS = range(3)
CLASSES = "temporal_class"
PAPER = {
    "noise level": "0.31",
    "threshold": "0.711",
    "PAM": "0.836",
    "PAM's verdict": "agree",
    "Chu's classes": "0.777",
    "their verdict": "agree",
    "genes flagged for Chu's classes but not for PAM": "23",
    "of those, in the paper's Table 1": "23",
}


def figures(starts: int, seed: int) -> list[str]:
    """In the order of `PAPER`."""
    path = REAL_DATA / "chu1998_sporulation_477.csv"
    result = assess(path, 7, compare=["pam"], labels=CLASSES, starts=starts, seed=seed, workers=1)
    summary, items = result.summary, result.items
    pam, chu = (summary["comparisons"][name] for name in ("pam", CLASSES))
    found = items["id"][(items["pam.flag"] == "") & (items[f"{CLASSES}.flag"] != "")]
    in_table = pd.read_csv(REAL_DATA / "liu2008_table1.csv")["orf"].isin(found).sum()
    values = (
        *(summary["sigma"], summary["threshold"]),
        *(pam["agreement"], pam["verdict"], chu["agreement"], chu["verdict"]),
        *(len(found), in_table),
    )
    return [f"{value:.3f}" if isinstance(value, float) else str(value) for value in values]


def rows() -> Iterator[dict[str, object]]:
    ours = {
        title: [figures(starts, seed) for seed in SEEDS]
        for title, starts in (("`--starts 1`", 1), ("default, 5 starts", 5))
    }
    for at, (name, published) in enumerate(PAPER.items()):
        distinct = {title: sorted({own[at] for own in seeds}) for title, seeds in ours.items()}
        yield {"": name, "paper": published, **{t: ", ".join(v) for t, v in distinct.items()}}
