"""What each command does, but for the one that starts the dashboard."""

import json
import sys
import tempfile
import time
import traceback
from pathlib import Path
from typing import Any

from clustagree_core._support.parallel import Workers
from clustagree_core._support.wording import listed, marked
from clustagree_core.api import inspect_file, prediction_from, study_of, sweep_of
from clustagree_core.errors import InputError
from clustagree_core.export.folder import check_writable, write_files
from clustagree_core.export.tables import to_csv
from clustagree_core.interpret.enrichment.functions import find_functions
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.saved.manifest import ENDING
from clustagree_core.pipeline.saved.write import to_saved
from clustagree_core.pipeline.settings import Settings
from clustagree_core.pipeline.study import Study
from clustagree_core.present import sentences
from clustagree_core.present.batches import batch_sentence, sheet_sentence
from clustagree_core.present.conditions import conditions_sentence
from clustagree_core.present.enrichment import describe_functions
from clustagree_core.present.overviews import highlight_sentence
from clustagree_core.present.prediction import PREDICTIONS
from clustagree_core.present.separation import separation_sentence
from clustagree_core.present.tables import written_verdicts
from clustagree_core.present.unlisted import unlisted_sentence
from clustagree_core.progress import Progress
from clustagree_core.studies import robustness, simulation
from clustagree_core.studies.sweep import sweep


def inspect(data: str, **options: Any) -> None:
    print(json.dumps(inspect_file(data, **options), indent=2))


def assess(data: str, out: str, brief: bool = False, figures: str = "", **options: Any) -> None:
    from clustagree_core.export.files import REPORT, WORKBOOK, exports

    if not out:  # an unset shell variable, most likely
        raise InputError("--out is empty. Name a folder for the results.")
    if figures:
        from clustagree_core.export.figures import check_can_draw

        check_can_draw(figures)
    study = _open(data, out, options)
    try:
        study.run(progress := _progress())
        progress.begin("Scoring and writing")
        analysis = study.analysis()
        skipped = (REPORT, WORKBOOK) if brief else ()
        files = {
            name: build() for name, build in exports(study, analysis).items() if name not in skipped
        }
        write_files(Path(out), files)
    except BaseException as error:
        traceback.clear_frames(error.__traceback__)  # they may hold the memory that ran out
        _rescue(study, Path(out))
        raise
    _print_verdicts(analysis)
    print(f"Results are in {out}", file=sys.stderr)
    for name in (
        *skipped,
        "enrichment.csv",
        "markers.csv",
        "suggestions.csv",
        "memberships.csv",
        "conditions.csv",
        "associations.csv",
    ):
        if name not in files and Path(out, name).exists():
            print(f"{name} there is from an earlier analysis.", file=sys.stderr)
    _write_figures(analysis, Path(out), figures)


def _write_figures(analysis: Analysis, out: Path, kind: str) -> None:
    """After the results, so that no trouble with a browser loses them."""
    files = {}
    if kind:
        from clustagree_core.export.figures import figure_files

        print("Drawing the figures", file=sys.stderr, flush=True)
        write_files(out, files := figure_files(analysis, kind))
    if old := sorted(p.name for p in out.glob("figures/*") if f"figures/{p.name}" not in files):
        print(f"In {out / 'figures'}, these are from earlier: {listed(old)}.", file=sys.stderr)


def predict(analysis: str, new: str, out: str, classes: str | None = None, **reading: Any) -> None:
    if not out:
        raise InputError("--out is empty. Name a folder for the results.")
    prediction = prediction_from(analysis, new, classes, reading)
    write_files(Path(out), {PREDICTIONS: to_csv(prediction.table)})
    print(*prediction.sentences, *(f"Caution: {text}" for text in prediction.cautions), sep="\n")
    print(f"Results are in {Path(out, PREDICTIONS)}", file=sys.stderr)


def choose_k(data: str, out: str = "", **options: Any) -> None:
    study, setting, values = sweep_of(data, None, options)
    found = sweep(_announced(study, out), _progress(), setting, values)
    _report(found, out, "choose-k.csv")
    print(*found.notes, sep="\n")


def all_pairs(data: str, out: str = "", **options: Any) -> None:
    study = _open_for_variants(data, out, options)
    _report(robustness.all_pairs(study, _progress()), out, "all-pairs.csv", study.settings.alpha)


def noise_sweep(data: str, out: str = "", **options: Any) -> None:
    study = _open_for_variants(data, out, options)
    _report(
        robustness.noise_sweep(study, _progress()), out, "noise-sweep.csv", study.settings.alpha
    )


def simulate(out: str = "", data_sets: int = simulation.DATA_SETS, **options: Any) -> None:
    experiment = simulation.Experiment(**options)
    found = simulation.simulation_study(experiment, Workers(), _progress(), data_sets)
    _report(found, out, "simulation.csv", Settings().alpha)


def _open(data: str, out: str, options: dict[str, Any]) -> Study:
    return _announced(study_of(data, None, options), out)


def _announced(study: Study, out: str) -> Study:
    if out:
        check_writable(Path(out))
    for note in marked([*study.inputs.notes, *study.prepared.steps]):
        print(note, file=sys.stderr)
    return study


def _open_for_variants(data: str, out: str, options: dict[str, Any]) -> Study:
    study = _open(data, out, options)
    return study if "runs" in options else robustness.with_few_runs(study)


def _rescue(study: Study, out: Path) -> None:
    """Keep the finished runs, apart from any earlier results and elsewhere if `out` fails."""
    if not len(study.runs):
        return
    name = f"unfinished-{time.strftime('%Y%m%d-%H%M%S')}{ENDING}"
    try:
        saved = {name: to_saved(study)}
        write_files(out, saved)
    except MemoryError:
        print("\nThere was no memory left to keep the finished runs.", file=sys.stderr)
        return
    except InputError:
        try:
            write_files(out := Path(tempfile.mkdtemp(prefix="clustagree-")), saved)
        except InputError, OSError:
            print("\nThe finished runs could not be kept in any folder.", file=sys.stderr)
            return
    print(
        f"\n{len(study.runs):,} finished runs are in {out / name}. "
        "Give that file to 'clustagree assess' to carry on.",
        file=sys.stderr,
    )


def _report(findings: Any, out: str, file_name: str, alpha: float | None = None) -> None:
    """For any study's result: its `table`, then its `sentences`. Verdicts come with `alpha`."""
    if out:
        write_files(Path(out), {file_name: to_csv(findings.table)})
    table = findings.table if alpha is None else written_verdicts(findings.table, alpha)
    print(table.to_string(index=False, float_format="%.3f"), "", sep="\n")
    print(*findings.sentences, sep="\n")


def _progress() -> Progress:
    return Progress(on_change=_ProgressLines())


def _print_verdicts(analysis: Analysis) -> None:
    lines = [
        batch_sentence(analysis),
        sentences.method_cautions(analysis),
        separation_sentence(analysis),
    ]
    for name, verdict in analysis.verdicts.items():
        lines.append(f"{name}: {verdict.word}")
        tellers = sentences.verdict_sentence, sentences.apart_sentence, sentences.verdict_figures
        lines += [f"  {sentence}" for tell in tellers if (sentence := tell(analysis, name))]
    lines += [f"{name}: not compared\n  {reason}" for name, reason in analysis.failed.items()]
    closing = (
        sentences.loose_sentence,
        sentences.status_sentence,
        sentences.promise_sentence,
        sheet_sentence,
        conditions_sentence,
        highlight_sentence,
    )
    lines += [tell(analysis) for tell in closing]
    if functions := find_functions(analysis):
        told = describe_functions(analysis, functions)
        lines += [told.matching, told.finding]
    lines.append(unlisted_sentence(analysis))
    print("\n".join(filter(None, lines)))


class _ProgressLines:
    """A line for each stage, and one every few seconds, so that a log file stays readable."""

    def __init__(self) -> None:
        self._stage, self._due = "", 0.0

    def __call__(self, progress: Progress) -> None:
        if progress.stage != self._stage or time.monotonic() > self._due:
            self._stage, self._due = progress.stage, time.monotonic() + 5
            print(progress, file=sys.stderr, flush=True)
