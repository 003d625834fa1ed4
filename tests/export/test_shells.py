import json
import shlex
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from clustagree_core.cli import main
from clustagree_core.export.command import repeat_command
from clustagree_core.export.shells import command_line, for_browser
from clustagree_core.export.tables import to_csv
from clustagree_core.progress import Progress
from clustagree_core.server.examples import EXAMPLES
from clustagree_core.server.process import REGISTRY

WINDOWS, MAC = "Mozilla/5.0 (Windows NT 10.0; Win64; x64)", "Mozilla/5.0 (Macintosh)"
POWERSHELL = shutil.which("powershell") or shutil.which("pwsh")
WORDS = {
    r"C:\data\a.csv": r"C:\data\a.csv",
    "--reference=som:steps=50": "--reference=som:steps=50",
    "--compare=a:b=1,c=2": '"--compare=a:b=1,c=2"',
    "Ann's 5 µM (b); c.csv": '"Ann\'s 5 µM (b); c.csv"',
    "@a": '"@a"',
    "--names=1=$x's `y` ’": "'--names=1=$x''s `y` ’’'",
}


def analysed(example, **options):
    workspace = REGISTRY.find(REGISTRY.create())
    study = workspace.open(example.inputs(), example.settings.changed(runs=39, **options))
    study.run(Progress())
    return study.analysis()


def test_the_quoting_follows_the_browser():
    line = partial(command_line, list(WORDS))
    assert for_browser(WINDOWS, line) == " ".join(WORDS.values())
    assert shlex.split(for_browser(MAC, line)) == list(WORDS)


@pytest.mark.skipif(not POWERSHELL, reason="PowerShell is not on the PATH")
def test_powershell_hands_over_every_word_unchanged(tmp_path):
    echo = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]
    line = for_browser(WINDOWS, partial(command_line, [*echo, *WORDS]))
    (script := tmp_path / "echo.ps1").write_text(f"& {line}", "utf-8-sig")
    printed = subprocess.check_output([POWERSHELL, "-ExecutionPolicy", "Bypass", "-File", script])
    assert json.loads(printed) == list(WORDS)


def test_what_powershell_cannot_pass_comes_from_the_saved_analysis():
    command = partial(repeat_command, analysed(EXAMPLES[1], names=('1=the "early" ones',)))
    assert "analysis.clustagree --fresh" in for_browser(WINDOWS, command)
    assert '"early"' in for_browser(MAC, command)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.file)
def test_an_examples_command_runs_in_any_folder(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    analysis = analysed(example)
    words = shlex.split(for_browser(MAC, partial(repeat_command, analysis)))
    assert words[2] == f"sample_data/{example.file}"
    assert not any(Path(word.split("=")[-1]).is_absolute() for word in words)
    assert main([*words[1:], "--brief"]) == 0
    assert Path("repeated/items.csv").read_bytes() == to_csv(analysis.items)


def test_a_users_own_file_comes_before_the_example(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("sample_data").mkdir()
    Path("sample_data/simulation.csv").touch()
    assert main(["inspect", "sample_data/simulation.csv"]) == 2
    assert "empty" in capsys.readouterr().err
