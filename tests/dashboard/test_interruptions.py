"""The command, when it is interrupted or cannot write."""

import errno
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from clustagree_core.api import open_study
from clustagree_core.cli import main
from clustagree_core.cli.interruptions import as_ctrl_c
from clustagree_core.perturb.plan import RunPlan
from clustagree_core.studies.simulated_data import simulate
from tests.dashboard.launched import Launched, until

# The command, reporting every step, so that a test sees the first finished runs.
TALKATIVE = (
    "-c",
    "import sys; from clustagree_core.cli import commands, main\n"
    "commands._ProgressLines = lambda: lambda progress: print(progress, flush=True)\n"
    "sys.exit(main())",
)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    simulate()[::2].to_csv("genes.csv")


def assess(arguments):
    return main(["assess", "--brief", *arguments.split()])


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.skipif(os.name != "posix", reason="sends signals to a process group")
@pytest.mark.parametrize(
    ("method", "how", "status", "message"),
    [
        ("kmeans", "Ctrl-C", 130, "interrupted"),
        ("average", "Ctrl-C", 130, "interrupted"),
        ("kmeans", "SIGTERM", 130, "interrupted"),
        ("kmeans", "SIGHUP", 130, "interrupted"),
        ("average", "closed terminal", 130, "interrupted"),
        ("average", "killed worker", 2, "A worker process was ended"),
    ],
)
def test_finished_runs_are_rescued_and_resume(method, how, status, message, tmp_path):
    options = f"genes.csv --k 9 --reference {method} --starts 50 --workers 2"
    arguments = f"assess {options} --runs 900000 --out out".split()
    with Launched(tmp_path, *arguments, python=TALKATIVE) as command:
        until(lambda: len(re.findall("copies: [1-9]", command.output)) > 3)
        assert command.end(how) == status
    assert message in command.output
    assert not re.search("Traceback|Warning", command.output)
    [rescued] = Path("out").iterdir()
    runs = int(re.search(r"([\d,]+) finished runs", command.output)[1].replace(",", "")) + 30
    assert assess(f"{rescued} --runs {runs} --out resumed") == 0
    assert assess(f"{options} --runs {runs} --out unbroken") == 0
    assert contents("resumed")["items.csv"] == contents("unbroken")["items.csv"]


def test_a_folder_that_cannot_be_made_is_refused_before_the_work(capsys):
    assert assess("genes.csv --k 9 --out genes.csv/out") == 2
    [message] = capsys.readouterr().err.splitlines()
    assert "Cannot write to the folder" in message


@pytest.mark.parametrize(
    ("full", "message"), [("out", "19 finished runs are in"), (".", "could not be kept")]
)
def test_a_full_disk_leaves_earlier_files_whole(full, message, capsys, monkeypatch):
    assess("genes.csv --k 3 --runs 19 --out out")
    before, write = contents("out"), Path.write_bytes

    def write_until_full(path, data):
        write(path, data)
        if path.suffix == ".clustagree" and path.resolve().is_relative_to(Path(full).resolve()):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_until_full)
    assert assess("genes.csv --k 9 --runs 19 --out out") == 2
    printed = capsys.readouterr().err
    assert "No space left" in printed
    assert message in printed
    assert contents("out") == before


def test_a_folder_in_place_of_a_file_stops_all_writing(capsys):
    Path("out/items.csv").mkdir(parents=True)
    assert assess("genes.csv --k 3 --runs 19 --out out") == 2
    assert "items.csv is a folder" in capsys.readouterr().err
    assert not Path("out/summary.json").exists()


def test_an_earlier_report_is_pointed_out(capsys):
    Path("out").mkdir()
    Path("out/report.html").touch()
    assess("genes.csv --k 3 --runs 19 --out out")
    assert "report.html there is from an earlier analysis" in capsys.readouterr().err


def test_finished_runs_are_kept_when_memory_runs_out(capsys, monkeypatch):
    run = RunPlan.run

    def run_until_full(plan, runs):
        if runs.start >= 20:
            raise MemoryError
        return run(plan, runs)

    with monkeypatch.context() as patch:
        patch.setattr(RunPlan, "run", run_until_full)
        assert assess("genes.csv --k 9 --runs 80 --workers 1 --out out") == 2
    assert "out of memory" in capsys.readouterr().err
    [rescued] = Path("out").iterdir()
    assert 20 <= len(open_study(rescued).runs) < 80
    assert assess(f"{rescued} --out resumed") == 0
    assert assess("genes.csv --k 9 --runs 80 --out unbroken") == 0
    assert contents("resumed")["items.csv"] == contents("unbroken")["items.csv"]


@pytest.mark.parametrize("closed", [["stdout"], ["stdout", "stderr"]])
def test_the_command_finishes_when_nobody_reads_its_output(closed):
    options = "genes.csv --k 9 --runs 39"
    command = [sys.executable, "-m", "clustagree_core", "assess", *options.split(), "--brief"]
    reading, writing = os.pipe()
    os.close(reading)
    streams = {"stderr": subprocess.PIPE} | dict.fromkeys(closed, writing)
    ended = subprocess.run([*command, "--out=out"], **streams, check=False)
    os.close(writing)
    assert ended.returncode == 0
    assert b"Error" not in (ended.stderr or b"")
    assert assess(f"{options} --out unbroken") == 0
    assert contents("out")["items.csv"] == contents("unbroken")["items.csv"]


@pytest.mark.skipif(os.name != "posix", reason="needs SIGHUP")
def test_a_hangup_interrupts_once_and_not_at_all_under_nohup():
    usual = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    try:
        with as_ctrl_c("SIGHUP"):
            with pytest.raises(KeyboardInterrupt):
                signal.raise_signal(signal.SIGHUP)
            signal.raise_signal(signal.SIGHUP)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        with as_ctrl_c("SIGHUP"):
            assert signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGHUP, usual)


@pytest.mark.parametrize("cause", [KeyboardInterrupt, SystemError])
def test_an_interrupt_is_found_within_numbas_errors(cause):
    outer, inner = SystemError(), SystemError()
    outer.__cause__, inner.__cause__ = inner, cause()
    with pytest.raises(cause), as_ctrl_c():
        raise outer
