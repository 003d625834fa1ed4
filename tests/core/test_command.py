"""`clustagree assess`: what it writes, and what it refuses."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from clustagree_core import assess
from clustagree_core.cli import main
from clustagree_core.export.tables import to_csv
from clustagree_core.methods.base import MethodChoice
from tests.core.datasets import frame, waves, with_classes

IDS = ["007", "1e5", "SEPT2", "twin", "twin", "Grün, 2", "=1+1", *(f"g{n}" for n in range(7, 30))]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    values, truth = waves(30, 6, 3)
    values[8] = 1
    with_classes(values, truth).set_axis(pd.Index(IDS, name="gene")).to_csv("genes.csv")
    pd.Series(truth, IDS, name="module")[:9:-1].to_csv("modules.csv", index_label="gene")

    Path("empty.csv").touch()
    Path("strangers.csv").write_text("gene,class\nx,a\ny,b\nz,a\n")
    frame(np.tile(values[:2], (10, 1))).to_csv("repeats.csv")
    wordy = frame(values).astype(object)
    wordy.loc["g4", "2h"] = "high"
    wordy.to_csv("wordy.csv")


def run(arguments):
    return main(["assess", *arguments.split(), "--out", "out"])


def written():
    items = pd.read_csv("out/items.csv", dtype=str, keep_default_na=False)
    return json.loads(Path("out/summary.json").read_text(encoding="utf-8")), items


def test_summary_and_items_have_the_documented_shape(capsys):
    assert (
        run("genes.csv --k 3 --runs 40 --compare pam:k=4 --labels known --labels modules.csv") == 0
    )
    summary, items = written()
    assert (summary["n_items"], summary["n_features"], summary["runs"]) == (29, 6, 40)
    assert summary.keys() >= {"sigma", "structure", "threshold", "settings", "versions"}
    assert (len(summary["weights"]), sum(summary["weights"])) == (4, pytest.approx(1))
    assert (
        " ".join(items.columns[:7]) == "id cluster status note stability mean_agreement threshold"
    )
    assert list(summary["comparisons"]) == ["pam:k=4", "known", "modules"]
    printed = capsys.readouterr()
    for name, comparison in summary["comparisons"].items():
        assert comparison.keys() >= {"agreement", "threshold", "p_value", "ari", "misclassified"}
        assert comparison["n_flagged"] == (items[f"{name}.flag"] != "").sum()
        assert comparison["n_moved"] == (items[f"{name}.flag"] == "moved").sum()
        for column in ("cluster", "agreement", "p_value"):
            assert comparison["n_compared"] == (items[f"{name}.{column}"] != "").sum()
        assert f"{name}: {comparison['verdict']}" in printed.out
    assert "Clustering noisy copies" in printed.err


def test_every_gene_is_written_in_order_with_its_id():
    run("genes.csv --k 3 --runs 19")
    items = written()[1]
    assert items["id"].tolist() == ["'=1+1" if name == "=1+1" else name for name in IDS]
    assert items.iloc[8, 1:5].tolist() == ["", "excluded", "no variation", ""]
    assert set(items["cluster"]) == {"", "1", "2", "3"}


def test_a_label_file_is_matched_by_id_not_by_position():
    run("genes.csv --k 3 --runs 19 --labels modules.csv")
    [comparison] = written()[0]["comparisons"].values()
    assert (comparison["n_compared"], comparison["agreement"]) == (20, 1)


def test_a_repeated_name_gets_a_number():
    run("genes.csv --k 3 --runs 19 --compare pam --compare pam")
    assert list(written()[0]["comparisons"]) == ["pam", "pam (2)"]


def test_command_and_function_give_the_same_result():
    run("genes.csv --k 4 --runs 50 --seed 3 --alpha 0.1 --sigma 0.7 --starts 2 --unordered")
    result = assess("genes.csv", 4, runs=50, seed=3, alpha=0.1, sigma=0.7, starts=2, ordered=False)
    assert written()[0] == json.loads(json.dumps(result.summary))
    assert Path("out/items.csv").read_bytes() == to_csv(result.items)


def test_text_that_a_spreadsheet_would_run_is_defused():
    risky, harmless = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\tx"], ["a=b", "-1", "", "5'UTR"]
    table = pd.DataFrame({"=name": risky + harmless, "number": -1.5})
    header, *rows = csv.reader(io.StringIO(to_csv(table).decode()))
    assert header == ["'=name", "number"]
    assert rows == [[text, "-1.5"] for text in [f"'{text}" for text in risky] + harmless]


@pytest.mark.parametrize(
    ("arguments", "cause", "fix"),
    [
        ("empty.csv --k 3", "empty.csv is empty", "Choose a file"),
        ("wordy.csv --k 3", "'g4' has 'high' under '2h'", "Enter a number"),
        ("repeats.csv --k 3", "only 2 genes with distinct profiles", "K of at most 2"),
        ("genes.csv --k 3 --labels strangers.csv", "None of the names", "same kind of name"),
        ("genes.csv --k 3 --labels phase", "no column 'phase'", "'known'"),
        ("absent.csv --k 3", "no file absent.csv", "Check its name"),
        ("genes.csv --k 1", "not 1", "from 2"),
        ("genes.csv --k three", "'three'", "--help"),
        ("genes.csv --k 3 --compare best", "no method 'best'", "kmeans, cmeans"),
        ("genes.csv --k 3 --runs 18", "at least 19 runs", "Add runs"),
        ("genes.csv --k 3 --sigma nan", "not nan", "from 0"),
        ("genes.csv --k 3 --ordered --unordered", "not allowed with", "--help"),
    ],
)
def test_bad_input_gets_one_message_before_any_work(arguments, cause, fix, capsys, monkeypatch):
    monkeypatch.setattr(MethodChoice, "cluster", lambda *_: pytest.fail("clustering began"))
    assert run(arguments) == 2
    printed = capsys.readouterr()
    [message] = printed.err.splitlines()
    assert cause in message
    assert fix in message
    assert not printed.out
    assert not Path("out").exists()


def test_bad_input_leaves_earlier_results_alone():
    run("genes.csv --k 3 --runs 19")
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    assert run("wordy.csv --k 3") == 2
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == before
