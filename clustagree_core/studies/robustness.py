"""Does the verdict hang on the choice of reference, or on the noise level?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import pandas as pd

from clustagree_core._support.cache import Cache
from clustagree_core._support.options import declared
from clustagree_core._support.wording import joined
from clustagree_core.errors import InputError, WorkerLostError
from clustagree_core.judge.thresholds import fewest_runs
from clustagree_core.judge.verdict import AGREE
from clustagree_core.methods import MethodSpec
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.estimates import seconds_left
from clustagree_core.pipeline.settings import Settings
from clustagree_core.pipeline.study import Study
from clustagree_core.progress import Progress

RUNS = 200  # for each variant on the pages: enough for a verdict that is not close
QUICK_SECONDS = 120
NOISE_FACTORS = (0.5, 0.71, 1.0, 1.41, 2.0)
_COLUMNS = ["compared", "agreement", "threshold", "p_value", "verdict"]


@dataclass(frozen=True, eq=False)
class Findings:
    table: pd.DataFrame
    sentences: tuple[str, ...]


def all_methods(study: Study) -> list[MethodSpec]:
    return list(dict.fromkeys([study.settings.reference, *study.compared_methods]))


def as_each_reference(study: Study, references: Sequence[MethodSpec] | None = None) -> list[Study]:
    methods = all_methods(study)
    if len(methods) < 2:
        raise InputError("Comparing all pairs needs two methods. Add one to compare.")
    aside = _aside(study).changed(k=study.k)
    return [
        aside.changed(reference=reference, compare=[m for m in methods if m != reference])
        for reference in references or methods
    ]


def quick_references(study: Study) -> list[MethodSpec]:
    variants = as_each_reference(study)
    return [each.settings.reference for each in variants if seconds_left(each) < QUICK_SECONDS]


def at_each_noise_level(study: Study) -> list[Study]:
    scalable = declared(Settings)["sigma_factor"].applies_to(study.model.name)
    model = study.model.name if scalable else "auto"
    aside = _aside(study).changed(perturbation=model, sigma=None)
    return [aside.changed(sigma_factor=factor) for factor in NOISE_FACTORS]


def with_few_runs(study: Study) -> Study:
    return study.changed(runs=max(RUNS, 2 * fewest_runs(study.settings.alpha)))


def all_pairs(
    study: Study, progress: Progress, references: Sequence[MethodSpec] | None = None
) -> Findings:
    """Each method in turn as the reference: the extension that the paper's discussion proposes."""
    rows, refusals = [], []
    for variant in as_each_reference(study, references):
        title = variant.reference_choice.title
        try:
            analysis = _analyse(variant, progress, f"{title} as the reference")
        except WorkerLostError:
            raise
        except InputError as error:
            refusals.append(f"{title} could not be the reference. {error}")
        else:
            rows += [{"reference": title} | row for row in _verdict_rows(analysis)]
    table = pd.DataFrame(rows, columns=["reference", *_COLUMNS])
    return Findings(table, (*_group_sentences(table), *_turning_sentences(table), *refusals))


def noise_sweep(study: Study, progress: Progress) -> Findings:
    """The verdicts from half to twice the estimated noise level."""
    rows = []
    for variant in at_each_noise_level(study):
        factor = variant.settings.sigma_factor
        analysis = _analyse(variant, progress, f"{factor:g} times the noise")
        rows += [{"factor": factor, "sigma": analysis.sigma} | r for r in _verdict_rows(analysis)]
    table = pd.DataFrame(rows, columns=["factor", "sigma", *_COLUMNS])
    by_method = table.groupby("compared", sort=False)
    return Findings(table, tuple(_noise_sentence(str(title), own) for title, own in by_method))


def equivalent_groups(table: pd.DataFrame) -> list[list[str]]:
    """The largest sets of methods that all agree, whichever of them is the reference."""
    import igraph

    methods = list(dict.fromkeys(table["reference"]))
    agreeing = table[table["verdict"] == AGREE]
    accepts = set(zip(agreeing["reference"], agreeing["compared"], strict=True))
    mutual = [
        (i, j)
        for (i, a), (j, b) in combinations(enumerate(methods), 2)
        if {(a, b), (b, a)} <= accepts
    ]
    cliques = sorted(map(sorted, igraph.Graph(len(methods), mutual).maximal_cliques()))
    return [[methods[at] for at in clique] for clique in sorted(cliques, key=len, reverse=True)]


def _aside(study: Study) -> Study:
    """A copy of the study that reads its cache but cannot evict from it."""
    return replace(study, cache=Cache(parent=study.cache))


def _analyse(variant: Study, progress: Progress, step: str) -> Analysis:
    progress.step = step
    variant.run(progress)
    progress.raise_if_stopped()
    return variant.analysis()


def _verdict_rows(analysis: Analysis) -> list[dict[str, Any]]:
    return [
        {"compared": analysis.compared[name].title} | {key: found[key] for key in _COLUMNS[1:]}
        for name, found in analysis.summary["comparisons"].items()
    ]


def _group_sentences(table: pd.DataFrame) -> list[str]:
    groups = equivalent_groups(table)
    sentences = [
        f"{joined(group)} form one equivalent group: they agree whichever is the reference."
        for group in groups
        if len(group) > 1
    ]
    if alone := [group[0] for group in groups if len(group) == 1]:
        verb = "stands" if len(alone) == 1 else "each stand"
        sentences.append(f"{joined(alone)} {verb} alone: no other method agrees both ways round.")
    return sentences


def _turning_sentences(table: pd.DataFrame) -> list[str]:
    """For clusterings that are never the reference, such as known classes."""
    sentences = []
    outside = table[~table["compared"].isin(table["reference"])]
    for title, rows in outside.groupby("compared", sort=False):
        if rows["verdict"].nunique() > 1:
            spans = [
                f"'{word}' against {joined(own['reference'].tolist())}"
                for word, own in rows.groupby("verdict", sort=False)
            ]
            sentences.append(f"{title} depends on the reference: {'; '.join(spans)}.")
    return sentences


def _noise_sentence(title: str, rows: pd.DataFrame) -> str:
    if rows["verdict"].nunique() == 1:
        word = rows["verdict"].iloc[0]
        return f"{title}: '{word}' at every level from half to twice the estimated noise."
    spans = [
        f"'{word}' at {joined([f'{factor:g}' for factor in own['factor']])}"
        for word, own in rows.groupby("verdict", sort=False)
    ]
    return f"{title} depends on the noise level: {'; '.join(spans)} times the estimate."
