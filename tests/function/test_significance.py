import json
from pathlib import Path

import numpy as np
import pytest

from clustagree_core.interpret.enrichment.significance import benjamini_hochberg, upper_tail

FROM_R = json.loads(Path(__file__).with_name("phyper.json").read_text())
each_background = pytest.mark.parametrize("r", FROM_R, ids=lambda r: str(r["total"]))


@each_background
def test_p_values_equal_phyper(r):
    counts = (np.array(r[name]) for name in ("overlap", "set_size", "cluster_size"))
    np.testing.assert_allclose(upper_tail(*counts, r["total"]), r["p"], rtol=1e-9, atol=1e-300)


@each_background
def test_adjustment_equals_p_adjust_with_the_tests_that_were_left_out(r):
    adjusted = benjamini_hochberg(np.array(r["p"], float), r["n_tests"])
    np.testing.assert_allclose(adjusted, r["adjusted"], rtol=1e-12, atol=1e-300)


def test_an_overlap_too_small_for_floating_point_still_has_p_of_one():
    p = upper_tail(np.array([1]), np.array([10_000]), np.array([10_000]), 20_000)
    assert p == pytest.approx(1)
