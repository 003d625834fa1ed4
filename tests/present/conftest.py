import pytest

from clustagree_core import assess
from tests.core.datasets import blobs, with_classes


@pytest.fixture(scope="package")
def analysis():
    """Overlapping clusters, with two methods and classes that leave out every fourth gene."""
    values, truth = blobs(90, 6, 4, noise=0.9, seed=3)
    table = with_classes(values, truth)
    table.loc[table.index[::4], "known"] = ""
    table["symbol"] = [f"Sym {number}" for number in range(90)]
    table.loc["flat"] = [1] * 6 + ["", "Sym flat"]
    return assess(table, 4, compare=["pam", "ward"], labels="known", runs=60, workers=1)
