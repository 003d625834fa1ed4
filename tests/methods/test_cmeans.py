import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from clustagree_core.api import open_study
from clustagree_core.errors import InputError
from clustagree_core.kernels.powers import small_power
from clustagree_core.methods import cmeans, parse_method
from tests.core.datasets import blobs, cohort, z_scores
from tests.methods.partitions import groups

FROM_R = json.loads(Path(__file__).with_name("cmeans.json").read_text())
CMEANS = parse_method("cmeans")


@pytest.mark.parametrize("case", FROM_R)
def test_memberships_equal_those_of_e1071_from_the_same_centres(case):
    values, start, fuzzifier, expected = map(np.array, FROM_R[case].values())
    found = CMEANS.method.memberships(values, start, fuzzifier=float(fuzzifier))
    np.testing.assert_allclose(found, expected, atol=1e-4)


@pytest.mark.parametrize(("n", "d", "expected"), [(3000, 17, 1.15), (38, 3051, 1.07)])
def test_the_default_fuzzifier_is_that_of_mfuzz(n, d, expected):
    assert cmeans.mfuzz_fuzzifier(n, d) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(("n", "d"), [(400, 8), (38, 3051)])
def test_columns_follow_the_labels_however_they_are_numbered(n, d):
    values = z_scores(blobs(n, d, 4, noise=0.8)[0])
    labels = np.array([2, 0, 3, 1])[CMEANS.cluster(values, 4, 0)]
    memberships = CMEANS.method.memberships(values, labels, **CMEANS.options)
    assert np.array_equal(memberships.argmax(axis=1), labels)
    np.testing.assert_allclose(memberships.sum(axis=1), 1, atol=1e-5)
    assert memberships.max(axis=1).mean() > 0.5


def test_seeds_agree_where_single_starts_do_not():
    values = z_scores(blobs(400, 10, 12, noise=1)[0])
    single, full = CMEANS.for_runs(values.shape, 1), CMEANS
    for choice, agree in ((single, False), (full, True)):
        first, *others = (groups(choice.cluster(values, 8, seed)) for seed in range(5))
        assert all(other == first for other in others) == agree


def test_a_fuzzifier_that_makes_all_memberships_equal_is_refused():
    values = blobs(38, 3051, 2, noise=4)[0]
    with pytest.raises(InputError, match=r"equally to all clusters.*1\.07"):
        parse_method("cmeans:fuzzifier=2").cluster(values, 2, 0)


def test_cohort_runs_keep_the_fuzzifier_of_the_data():
    plan = open_study(
        cohort(blobs(36, 400, 3, noise=5)[0]), k=3, items="samples", reference="cmeans"
    ).plan

    def runs_with_fuzzifier_for(*shape):
        choice = CMEANS.with_setting("fuzzifier", cmeans.mfuzz_fuzzifier(*shape))
        return replace(plan, choice=choice).run(range(30))

    default, copy_shape = plan.run(range(30)), plan.copies(range(1))[0].shape
    assert np.array_equal(default, runs_with_fuzzifier_for(36, 400))
    assert not np.array_equal(default, runs_with_fuzzifier_for(*copy_shape))


@pytest.mark.parametrize("exponent", [0.1, 1, 7.3, 1000])
def test_powers_are_good_to_five_digits(exponent):
    exponent = np.float32(exponent)
    bases = (2 ** np.linspace(-min(70 / exponent, 100), 0, 500)).astype(np.float32)
    found = [small_power(base, exponent) for base in bases]
    np.testing.assert_allclose(found, bases.astype(float) ** float(exponent), rtol=2e-5)
