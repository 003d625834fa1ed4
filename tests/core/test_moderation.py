import json
from pathlib import Path

import numpy as np
import pytest

from clustagree_core.prepare.draft import Draft
from clustagree_core.prepare.moderation import moderate
from clustagree_core.prepare.replicates import moderated_variances
from clustagree_core.read.design.design import Design, Sample

R = json.loads(Path(__file__).with_name("limma.json").read_text())


def test_variances_equal_limmas_with_unequal_groups_and_gaps():
    design = Design(tuple(Sample(f"s{at}", f"group {g}") for at, g in enumerate(R["group"])))
    draft = Draft.of("genes", np.array(R["values"], float), design, [])
    np.testing.assert_allclose(moderated_variances(draft), R["variances"], rtol=1e-7)


def test_genes_of_one_variance_all_get_it():
    rng = np.random.default_rng(0)
    found = moderate(0.3 * rng.chisquare(4, 3000) / 4, np.full(3000, 4), rng.random(3000))
    assert found.prior_freedom > 50
    assert found.variances == pytest.approx(0.3, rel=0.15)
