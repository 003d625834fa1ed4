"""What each command does."""

import sys
import time
from pathlib import Path
from typing import Any

from clustagree_core import sentences
from clustagree_core.api import open_study
from clustagree_core.bundle import ROOT
from clustagree_core.errors import InputError
from clustagree_core.export.folder import check_writable, write_files
from clustagree_core.export.tables import summary_json, to_csv
from clustagree_core.progress import Progress
from clustagree_core.result import Analysis


def dashboard(port: int | None = None) -> None:
    from streamlit.web.cli import main as streamlit

    if port is not None and not 0 < port < 65536:
        raise InputError(f"The port must be from 1 to 65535, not {port}.")
    flags = [] if port is None else [f"--server.port={port}"]
    streamlit(["run", str(ROOT / "app.py"), *flags], standalone_mode=False)


def assess(data: str, out: str, **options: Any) -> None:
    study = open_study(data, **options)
    check_writable(Path(out))
    for note in (*study.inputs.table.notes, *study.prepared.steps):
        print(note, file=sys.stderr)
    study.run(Progress(on_change=_ProgressLines()))
    analysis = study.analysis()
    write_files(
        Path(out), {"summary.json": summary_json(analysis), "items.csv": to_csv(analysis.items)}
    )
    _print_verdicts(analysis)
    print(f"Results are in {out}", file=sys.stderr)


def _print_verdicts(analysis: Analysis) -> None:
    lines = [] if analysis.structure.present else [sentences.structure_sentence(analysis)]
    for name, verdict in analysis.verdicts.items():
        lines.append(f"{name}: {verdict.word}")
        for say in (sentences.verdict_sentence, sentences.verdict_figures, sentences.flag_sentence):
            lines.append(f"  {say(analysis, name)}")
    lines += [f"{name}: not compared\n  {reason}" for name, reason in analysis.failed.items()]
    print("\n".join([*lines, sentences.status_sentence(analysis)]))


class _ProgressLines:
    """A line for each stage, and one every few seconds, so that a log file stays readable."""

    def __init__(self) -> None:
        self._stage, self._due = "", 0.0

    def __call__(self, progress: Progress) -> None:
        if progress.stage != self._stage or time.monotonic() > self._due:
            self._stage, self._due = progress.stage, time.monotonic() + 5
            print(progress, file=sys.stderr, flush=True)
