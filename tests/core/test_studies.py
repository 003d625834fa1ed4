"""All pairs, the sweep over noise levels, and the paper's simulation study."""

import numpy as np
import pandas as pd
import pytest

from clustagree_core import assess
from clustagree_core._support.parallel import Workers
from clustagree_core.api import open_study
from clustagree_core.cli import main
from clustagree_core.progress import Progress, StoppedError
from clustagree_core.server.examples import FOLDER
from clustagree_core.studies import robustness
from clustagree_core.studies.robustness_sentences import equivalent_groups
from clustagree_core.studies.simulated_data import simulate
from clustagree_core.studies.simulation import Experiment, simulation_study
from tests.core.datasets import frame, waves


def test_each_cell_of_all_pairs_is_an_ordinary_analysis_and_the_main_runs_survive():
    table, methods = frame(waves(90, 10, 3, noise=0.5)[0]), ["kmeans", "pam", "ward", "ward:k=8"]
    study = open_study(table, k=3, compare=methods[1:], runs=199)
    study.run(Progress())
    found = robustness.all_pairs(study, Progress())
    cells = found.table.set_index(["reference", "compared"])
    alone = assess(table, 3, reference="ward", compare="pam", runs=199).summary["comparisons"][
        "pam"
    ]
    assert len(cells) == 12
    assert (
        cells.loc["Ward", "PAM"].to_dict().items() <= (alone | {"runs": 199, "own": False}).items()
    )
    assert equivalent_groups(found.table) == [["k-means", "PAM", "Ward"], ["Ward (k 8)"]]
    assert len(study.runs) == 199


def test_a_group_needs_agreement_in_both_directions_between_all_its_members():
    accepted = {"ab", "ba", "bc", "cb", "ac"}
    rows = [(r, c, "agree" if r + c in accepted else "disagree") for r in "abc" for c in "abc"]
    table = pd.DataFrame(rows, columns=["reference", "compared", "verdict"])
    assert equivalent_groups(table.assign(close_call=False)) == [["a", "b"], ["b", "c"]]


def test_more_noise_lowers_the_threshold_and_can_turn_the_verdict():
    table = simulate()
    table.loc[table.index[::8], "true_pattern"] = "rising"
    study = open_study(table, k=9, labels="true_pattern", runs=199)
    found = robustness.noise_sweep(study, Progress())
    np.testing.assert_allclose(found.table["sigma"], study.sigma * found.table["factor"])
    assert found.table["threshold"].is_monotonic_decreasing
    assert found.table["verdict"].iloc[[0, -1]].tolist() == ["disagree", "agree"]
    assert "depends on the noise level" in found.sentences[0]


def test_a_stopped_study_gives_no_result():
    with pytest.raises(StoppedError):
        robustness.noise_sweep(open_study(simulate(), k=9), Progress(stop_requested=True))


def test_kmeans_and_pam_agree_on_data_like_the_papers():
    found = simulation_study(Experiment(), Workers(2), Progress())
    assert len(found.varying("seed")) == 100
    assert (found.varying("seed")["verdict"] == "agree").sum() >= 95
    assert (np.diff(found.varying("noise")["threshold"]) < 0).all()


def test_the_bundled_simulation_is_the_generators():
    bundled = pd.read_csv(FOLDER / "simulation.csv", index_col=0)
    pd.testing.assert_frame_equal(bundled, simulate().round(3))
    weights = assess(bundled, 9, runs=19).summary["weights"]
    np.testing.assert_allclose(weights, [0.787, 0.10, 0.10, 0.012], atol=0.002)


@pytest.mark.parametrize(
    ("command", "says"),
    [
        (["all-pairs", "--k", "9", "--runs", "39"], "k-means and PAM form one equivalent group"),
        (["noise-sweep", "--k", "9", "--runs", "39"], "PAM"),
        (["choose-k", "--values", "7", "8", "9", "10", "11"], "9"),
    ],
)
def test_each_study_is_a_command(command, says, tmp_path, capsys):
    assert main([*command, "--out", str(tmp_path), str(FOLDER / "simulation.csv")]) == 0
    assert says in capsys.readouterr().out.split("\n\n")[-1]
    assert len(pd.read_csv(tmp_path / f"{command[0]}.csv")) >= 2


def test_classes_whose_verdict_turns_with_the_reference_are_named():
    study = open_study(
        FOLDER / "spellman_cell_cycle.csv", k=5, compare="pam", labels="phase", runs=199
    )
    found = robustness.all_pairs(study, Progress())
    assert found.table.query("compared == 'phase'")["verdict"].tolist() == ["disagree", "agree"]
    assert found.sentences[-1] == (
        "phase depends on the reference: 'disagree' against k-means; 'agree' against PAM."
    )
