import shlex
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from clustagree_core.api import open_study
from clustagree_core.cli import main
from clustagree_core.export.command import repeat_command
from clustagree_core.export.files import exports
from clustagree_core.export.shells import for_browser
from clustagree_core.progress import Progress
from clustagree_core.server.examples import FOLDER
from clustagree_core.studies.simulated_data import simulate
from tests.export import awkward


def finished(data, **options):
    study = open_study(data, **{"runs": 39} | options)
    study.run(Progress())
    return study


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """The folder of awkward files, with the command's output in `out`."""
    folder = tmp_path_factory.mktemp("awkward")
    table, labels, sets = awkward.write_files(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        files = [table.name, f"--labels={labels.name}", "--gene-sets", sets.name]
        options = ["--k", "3", "--runs", "39", "--names", "1=@SUM(1); `x`", "--no-standardize"]
        assert main(["assess", *files, "--labels", "<b>note</b>", *options, "--out", "out"]) == 0
    return folder


def test_the_workbook_holds_the_same_items_as_plain_text(results):
    book = openpyxl.load_workbook(results / "out/results.xlsx")
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert {cell.data_type for cell in cells} <= {"s", "n"}
    assert not any(cell.hyperlink for cell in cells)
    items = pd.read_excel(results / "out/results.xlsx", "items", engine="openpyxl")
    assert items["id"][: len(awkward.TEXTS)].tolist() == awkward.TEXTS
    csv = pd.read_csv(results / "out/items.csv")
    pd.testing.assert_series_equal(items["stability"], csv["stability"], check_dtype=False)


def test_no_csv_cell_starts_a_formula(results):
    files = list(results.glob("out/*.csv"))
    assert {"items.csv", "clusters.csv", "enrichment.csv"} <= {file.name for file in files}
    for file in files:
        cells = pd.read_csv(file, header=None, dtype=str, keep_default_na=False).stack()
        assert not cells.str.match(r"[=@]|[+-]\D").any()
    assert pd.read_csv(results / "out/items.csv")["id"][:3].tolist() == [
        "'=1+1",
        *awkward.TEXTS[1:3],
    ]


def test_a_clusters_name_reaches_every_output(results):
    for name in (
        "items.csv",
        "clusters.csv",
        "enrichment.csv",
        "clusters.gmt",
        "report.html",
        "command.txt",
        "summary.json",
    ):
        assert "@SUM(1); `x`" in (results / "out" / name).read_text("utf-8"), name


def test_the_gene_lists_are_the_clusters(results):
    lines = [
        line.split("\t") for line in (results / "out/clusters.gmt").read_text("utf-8").splitlines()
    ]
    items = pd.read_excel(results / "out/results.xlsx", "items", engine="openpyxl")
    assert {row[0]: row[2:] for row in lines}["cluster 2"] == items.query("cluster == 2")[
        "id"
    ].tolist()


@pytest.mark.skipif(sys.platform == "win32", reason="the command is quoted for a POSIX shell")
def test_the_exported_command_repeats_the_items_byte_for_byte_in_a_real_shell(results):
    command = (results / "out/command.txt").read_text("utf-8")
    program = f"{shlex.quote(sys.executable)} -m clustagree_core"
    subprocess.run(command.replace("clustagree", program, 1), shell=True, cwd=results, check=True)
    assert (results / "repeated/items.csv").read_bytes() == (results / "out/items.csv").read_bytes()


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (simulate(), {"k": 9, "seed": 4}),
        (
            FOLDER / "simulation.csv",
            {"k": 4, "columns": ["t1", "t2", "t5", "t9"], "ordered": False},
        ),
        (
            FOLDER / "simulation.csv",
            {"k": 3, "genes": ["gene001", "gene100", "gene200", "gene300"]},
        ),
        (
            FOLDER / "golub_leukaemia.csv",
            {
                "k": 2,
                "items": "samples",
                "top": 200,
                "floor": -1,
                "reference": "spectral:neighbors=8",
                "alpha": 0.1,
            },
        ),
    ],
    ids=["data frame", "layout", "typed list", "samples"],
)
def test_the_command_repeats_other_kinds_of_analysis(data, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = finished(data, **options).changed(runs=5000)  # as if stopped early
    files = exports(study, study.analysis())
    Path("analysis.clustagree").write_bytes(files["analysis.clustagree"]())
    command = for_browser("Linux", lambda: repeat_command(study.analysis()))
    assert main([*shlex.split(command)[1:], "--brief"]) == 0
    assert Path("repeated/items.csv").read_bytes() == files["items.csv"]()


def test_a_full_disk_leaves_the_earlier_files_whole(tmp_path, monkeypatch, capsys):
    command = [
        "assess",
        str(FOLDER / "simulation.csv"),
        "--runs",
        "39",
        "--brief",
        "--out",
        str(tmp_path / "out"),
    ]
    assert main([*command, "--k", "3"]) == 0
    before = {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()}
    write_bytes = Path.write_bytes

    def write_until_full(path, data):
        if "out" in path.parts and path.suffix == ".clustagree":
            raise OSError(28, "No space left on device")
        return write_bytes(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_until_full)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert main([*command, "--k", "4"]) == 2
    assert "No space left" in capsys.readouterr().err
    assert {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()} == before
    [rescued] = tmp_path.glob("clustagree-*/*.clustagree")
    assert len(open_study(rescued).runs) == 39
