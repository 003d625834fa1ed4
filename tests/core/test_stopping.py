import numpy as np
import pytest

from clustagree_core import assess
from clustagree_core.api import open_study
from clustagree_core.cli.parser import parse
from clustagree_core.judge import stopping
from clustagree_core.judge.comparison import overall_p_values
from clustagree_core.progress import Progress
from clustagree_core.studies.simulated_data import simulate

TABLE = simulate()[::3]


@pytest.fixture
def costly(monkeypatch):
    monkeypatch.setattr(stopping, "CHEAP_SECONDS", 0)


def test_the_papers_job_gets_the_papers_runs_and_a_genome_starts_with_fewer():
    assert parse(["assess", "f", "--out", "o", "--runs", "auto"])["runs"] == "auto"
    assert open_study(simulate(), 9, runs="auto").wanted_runs == 10_000
    genome = np.random.default_rng(0).normal(size=(20_000, 12))
    assert open_study(genome, 12).wanted_runs == 1000


def test_runs_stop_once_the_verdicts_are_settled_and_go_on_for_a_close_one(costly):
    study = open_study(TABLE, 9, compare="pam", labels="true_pattern", starts=1)
    study.run(Progress())
    analysis = study.analysis()
    assert len(analysis.runs) == 1000
    assert not any(verdict.close_call for verdict in analysis.verdicts.values())
    p_values = [verdict.comparison.p_value for verdict in analysis.verdicts.values()]
    others = [other.labels for other in analysis.compared.values()]
    assert overall_p_values(analysis.reference.labels, others, analysis.runs, "paper") == p_values

    borderline = analysis.runs[np.argsort(analysis.baseline.overall)[50]]
    close = assess(TABLE, 9, labels=borderline, starts=1)
    assert len(close.runs) > 1000
    np.testing.assert_array_equal(close.runs[:1000], analysis.runs)


def test_the_number_of_runs_does_not_depend_on_those_at_hand(costly):
    study = open_study(TABLE, 9, starts=1, runs=3000)
    study.run(Progress())
    assert len(study.changed(runs="auto").analysis().runs) == len(assess(TABLE, 9, starts=1).runs)


def test_repeated_looks_seldom_settle_a_verdict_that_is_truly_at_alpha():
    below = np.random.default_rng(0).binomial(np.diff([0, *stopping.LOOKS]), 0.05, (4000, 4))
    settled = [
        any(
            stopping.are_settled([(1 + count) / (1 + n)], 0.05, n)
            for count, n in zip(counts, stopping.LOOKS, strict=True)
        )
        for counts in below.cumsum(axis=1)
    ]
    assert np.mean(settled) < 0.02
