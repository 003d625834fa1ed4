"""A data set in which every name tries to be something other than text."""

import os
import re

import pandas as pd

from tests.core.datasets import waves

TEXTS = [
    "=1+1",
    "<img src=x onerror=alert(1)>",
    "**a**",
    "$x$",
    "a; b",
    "![p](http://127.0.0.1:9/p.png)",
    "</script><script>alert(2)</script>",
    "`b` %{y} :red[c]",
    "{=2*3}",
    "<r>d</r>",
]
FILE_NAMES = "=1+1 **a** $x$ a; b.csv", "-<img src=x onerror=alert(1)>.csv", "sets $(x).gmt"
if os.name == "nt":  # which allows none of these in a file's name
    FILE_NAMES = tuple(re.sub("[*<>]", "_", name) for name in FILE_NAMES)


def write_files(folder):
    """The paths of a table, a label file and gene sets."""
    values, truth = waves(45, len(TEXTS), 3)
    ids = [*TEXTS, *(f"{TEXTS[number % 5]} {number}" for number in range(35))]
    table = pd.DataFrame(values, pd.Index(ids, name="gene"), TEXTS)
    classes = pd.Series([TEXTS[label] for label in truth], table.index, name="class")
    paths = [folder / name for name in FILE_NAMES]
    table.assign(**{"<b>note</b>": classes}).to_csv(paths[0])
    classes.mask(classes.index.isin(ids[:2]), TEXTS[2]).to_csv(paths[1])
    sets = [[TEXTS[label], "", *table.index[truth == label][:-2]] for label in range(3)]
    paths[2].write_text("".join("\t".join(row) + "\n" for row in sets))
    return paths
