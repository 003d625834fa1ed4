"""Does the verdict hang on the choice of reference, or on the noise level?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from clustagree_core._support.cache import Cache
from clustagree_core._support.options import declared
from clustagree_core.errors import InputError, WorkerLostError
from clustagree_core.judge.thresholds import fewest_runs
from clustagree_core.methods import MethodSpec, parse_method
from clustagree_core.perturb.models import NOISE
from clustagree_core.pipeline.estimates import seconds_left
from clustagree_core.pipeline.settings import MAX_RUNS, Settings
from clustagree_core.pipeline.study import Study
from clustagree_core.progress import Progress
from clustagree_core.studies.robustness_sentences import (
    noise_sentence,
    pair_sentences,
    runs_sentence,
    untried_sentence,
)

RUNS = 200  # for each variant on the pages: enough for a verdict that is not close
RUNS_BELOW_THRESHOLD = 10  # with under 6, every disagreement would be a close call
QUICK_SECONDS = 120
NOISE_FACTORS = (0.5, 0.71, 1.0, 1.41, 2.0)
_RESULTS = ["agreement", "threshold", "p_value", "verdict", "close_call"]
_COLUMNS = ["compared", *_RESULTS, "runs", "own"]


@dataclass(frozen=True, eq=False)
class Findings:
    table: pd.DataFrame  # `own` marks the rows that are the study itself
    sentences: tuple[str, ...]

    @property
    def basis(self) -> str:
        """How many runs the verdicts rest on."""
        return runs_sentence(self.table)


@dataclass(frozen=True, eq=False, repr=False)
class _Abridged(Study):
    """A study that asks for few runs, and remembers how many its own result rests on."""

    own_runs: int = 0


def all_methods(study: Study) -> list[MethodSpec]:
    return list(dict.fromkeys([study.settings.reference, *study.compared_methods]))


def as_each_reference(study: Study, references: Sequence[MethodSpec] | None = None) -> list[Study]:
    methods = all_methods(study)
    if len(methods) < 2:
        raise InputError("Comparing all pairs needs two methods. Add one to compare.")
    return [
        _variant(study, k=study.k, reference=each, compare=[m for m in methods if m != each])
        for each in references or methods
    ]


def quick_references(study: Study) -> list[MethodSpec]:
    variants = as_each_reference(study)
    return [each.settings.reference for each in variants if seconds_left(each) < QUICK_SECONDS]


def at_each_noise_level(study: Study) -> list[Study]:
    """Around the study's own level, be that estimated or typed."""
    option, centre = declared(Settings)["sigma_factor"], study.settings.sigma_factor
    model = study.model.name if option.applies_to(study.model.name) else "auto"
    return [
        _variant(study, perturbation=model, sigma_factor=centre * factor)
        for factor in NOISE_FACTORS
        if centre * factor <= option.within[1]
    ]


def with_few_runs(study: Study) -> Study:
    """Its variants make few runs, but for the one that is this study and has a result already."""
    alpha, finished = study.settings.alpha, len(study.runs)
    few = min(max(RUNS, round(RUNS_BELOW_THRESHOLD / alpha)), MAX_RUNS)
    own_runs = finished if finished >= fewest_runs(alpha) else 0
    settings = study.settings.changed(runs=few)
    return _Abridged(study.inputs, settings, study.cache, study.workers, own_runs=own_runs)


def all_pairs(
    study: Study, progress: Progress, references: Sequence[MethodSpec] | None = None
) -> Findings:
    """Each method in turn as the reference: the extension that the paper's discussion proposes."""
    rows, gaps, variants = [], [], as_each_reference(study, references)
    for variant in variants:
        title = variant.reference_choice.title
        try:
            found = _verdict_rows(study, variant, progress, f"{title} as the reference")
        except WorkerLostError:
            raise
        except InputError as error:
            gaps.append(f"{title} could not be the reference. {error}")
        else:
            rows += [{"reference": title} | row for row in found]
    table = pd.DataFrame(rows, columns=["reference", *_COLUMNS])
    titles = [parse_method(method).title for method in all_methods(study)]
    tried = {variant.reference_choice.title for variant in variants}
    if untried := [title for title in titles if title not in tried]:
        gaps.append(untried_sentence(untried))
    return Findings(table, (*pair_sentences(table, titles), *gaps))


def noise_sweep(study: Study, progress: Progress) -> Findings:
    """The verdicts from half to twice the study's noise level."""
    rows, variants = [], at_each_noise_level(study)
    for factor, variant in zip(NOISE_FACTORS, variants, strict=False):
        found = _verdict_rows(study, variant, progress, f"{factor:g} times the noise")
        rows += [{"factor": factor, "sigma": variant.sigma} | row for row in found]
    table = pd.DataFrame(rows, columns=["factor", "sigma", *_COLUMNS])
    model, settings = variants[0].model, study.settings
    typed = settings.sigma_factor != 1 or (settings.sigma is not None and model == NOISE)
    centre = "the noise that you set" if typed else "the estimated noise"
    by_method = table.groupby("compared", sort=False)
    sentences = [noise_sentence(str(title), own, centre) for title, own in by_method]
    if model != study.model:
        sentences.append(
            f"These verdicts are on {model.runs}: your {study.model.runs} have no noise level."
        )
    return Findings(table, tuple(sentences))


def _variant(study: Study, **options: Any) -> Study:
    """It reads the study's cache, but cannot evict from it."""
    variant = replace(study, cache=Cache(parent=study.cache)).changed(**options)
    if isinstance(study, _Abridged) and study.own_runs and variant.runs_key == study.runs_key:
        return variant.changed(runs=study.own_runs)
    return variant


def _verdict_rows(
    study: Study, variant: Study, progress: Progress, step: str
) -> list[dict[str, Any]]:
    progress.step = step
    variant.run(progress)
    progress.raise_if_stopped()
    analysis = variant.analysis()
    basis = {"runs": len(analysis.runs), "own": variant.runs_key == study.runs_key}
    return [
        {"compared": analysis.compared[name].title} | {key: found[key] for key in _RESULTS} | basis
        for name, found in analysis.summary["comparisons"].items()
    ]
