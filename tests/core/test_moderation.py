import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control

from clustagree_core.api import open_study
from clustagree_core.prepare.blocking import Blocking
from clustagree_core.prepare.gene_tests import GeneModels
from clustagree_core.prepare.moderation import moderate
from tests.core.datasets import frame

R = json.loads(Path(__file__).with_name("limma.json").read_text())


@pytest.fixture(scope="module")
def study():
    names = [f"s{at}" for at in range(len(R["time"]))]
    sheet = pd.DataFrame({"sample": names} | {c: R[c] for c in ("condition", "time", "batch")})
    return open_study(frame(np.array(R["values"], float), names), 2, samples=sheet, scale="log")


@pytest.fixture(scope="module")
def models(study):
    inputs = study.inputs
    blocking = Blocking.of(inputs.design.group_of(), inputs.blocks, inputs.design.included())
    return GeneModels(inputs.table.values, blocking)


def test_variances_equal_limmas_with_blocks_unequal_groups_and_gaps(models):
    np.testing.assert_allclose(models.variances, R["variances"], rtol=1e-7)


@pytest.mark.parametrize("test", ["change", "condition", "interaction"])
def test_p_values_equal_limmas(study, models, test):
    found, expected = models.tests(study.inputs.design)[f"{test}_fdr"], R["p_values"][test]
    np.testing.assert_allclose(found, expected, rtol=1e-6)
    np.testing.assert_allclose(found[60:], R["without_gaps"][test], rtol=1e-6)
    rates = study.prepared.tests[f"{test}_fdr"]
    np.testing.assert_allclose(rates, false_discovery_control(expected), rtol=1e-6)


def test_genes_of_one_variance_all_get_it():
    rng = np.random.default_rng(0)
    found = moderate(0.3 * rng.chisquare(4, 3000) / 4, np.full(3000, 4), rng.random(3000))
    assert found.prior_freedom > 50
    assert found.variances == pytest.approx(0.3, rel=0.15)
