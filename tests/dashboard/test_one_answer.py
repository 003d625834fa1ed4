"""Every view of one verdict gives the same word and the same numbers."""

import io
import json
import re
from pathlib import Path

import pandas as pd
import pytest

from clustagree_core.cli import main
from clustagree_core.export.files import exports
from clustagree_core.server.examples import EXAMPLES
from clustagree_core.server.process import REGISTRY
from tests.dashboard.test_pages import visit

KEYS = ["verdict", "agreement", "threshold", "p_value"]
SENTENCE = r"(?s)and k-means.*?(\w+):.*?Agreement (\S+) against a threshold of (\S+) \(p = (\S+)\)"


def told(text):
    word, *numbers = re.search(SENTENCE, text).groups()
    return [word.lower(), *numbers]


def test_every_view_of_a_verdict_is_equal(tmp_path, monkeypatch, capsys):
    """Ward on this example is near enough to the threshold for the number of runs to matter."""
    monkeypatch.chdir(tmp_path)
    example, token = EXAMPLES[0], REGISTRY.create()
    settings = example.settings.changed(compare="ward", runs=1000)
    study = REGISTRY.find(token).open(example.inputs().with_part("labels", ()), settings)
    study.run()
    files = {name: build() for name, build in exports(study, study.analysis()).items()}
    Path("saved.clustagree").write_bytes(files["analysis.clustagree"])
    summary = json.loads(files["summary.json"])["comparisons"]["ward"]
    exact = [summary[key] for key in KEYS]
    stored = [exact[0], *(pytest.approx(number, rel=1e-9) for number in exact[1:])]

    app = visit("agreement.py", token)
    [box] = [b.value for b in (*app.success, *app.warning, *app.info) if "threshold" in b.value]
    written = told(box)
    assert written[0] == exact[0]
    for text, number in zip(written[1:], exact[1:], strict=True):
        assert float(text) == round(number, len(text.partition(".")[2]))

    report = files["report.html"].decode()
    assert told(report[report.index('<p class="verdict ') :]) == written
    assert re.search(r"\s*".join(f"<td>{cell}</td>" for cell in ["Ward", *written]), report)
    assert "Ward (agreement {1}, threshold {2}: {0}".format(*written) in report
    for table in (
        pd.read_csv(io.BytesIO(files["comparisons.csv"])),
        pd.read_excel(io.BytesIO(files["results.xlsx"]), "comparisons", engine="openpyxl"),
    ):
        assert table.iloc[0, 1:5].tolist() == stored

    assert main(["assess", "saved.clustagree", "--fresh", "--brief", "--out=out"]) == 0
    assert told(capsys.readouterr().out) == written
    assert json.loads(Path("out/summary.json").read_text())["comparisons"]["ward"] == summary
    for command in ("all-pairs", "noise-sweep"):
        assert main([command, "saved.clustagree", "--out=out"]) == 0
        [own] = pd.read_csv(f"out/{command}.csv").query("own").to_dict("records")
        assert [own[key] for key in KEYS] == stored
        assert (own["runs"], own["close_call"]) == (1000, summary["close_call"])
        assert "Ward {1} {2} {3} {0}".format(*written) in " ".join(capsys.readouterr().out.split())
