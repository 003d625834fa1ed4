"""Choosing K, or another setting: the reference method scored over a range of values."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import methodcaller
from typing import Any

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Ints
from clustagree_core._support.hashing import fingerprint
from clustagree_core.errors import InputError
from clustagree_core.methods import parse_method
from clustagree_core.methods.base import MethodChoice
from clustagree_core.methods.divisive import DIVISIVE, modularity_curve
from clustagree_core.perturb.plan import RunPlan
from clustagree_core.pipeline.stages import Fit, noise_level, plan_runs
from clustagree_core.pipeline.study import Study
from clustagree_core.prepare.prepared import Prepared
from clustagree_core.progress import Progress
from clustagree_core.read.names import made_unique
from clustagree_core.studies import advice, criteria
from clustagree_core.studies.gap import ClusterFree, gap_statistic, near_peak
from clustagree_core.studies.trials import Trial, Trials

MODULARITY_SECONDS = 3  # it is only context, so it may not take longer than the rest


@dataclass(frozen=True, kw_only=True, eq=False)
class Sweep:
    setting: str
    table: pd.DataFrame  # a row for each value, which is in the column named by `setting`
    suggestion: int | None  # of K, where 1 means no clusters; None where the evidence is weak
    sentences: tuple[str, ...]  # the answer first
    notes: tuple[str, ...]  # how it was computed, and what was left out


def sweep(
    study: Study, progress: Progress, setting: str = "k", values: Sequence[float] | None = None
) -> Sweep:
    """Raises `InputError` for bad input, and `StoppedError` when asked to stop."""
    trials = Trials.of(study, setting, values)
    subset = study.prepared.only(trials.rows)
    data, with_gap = subset.values, not trials.choice.chooses_k
    gather = partial(_gather, study, trials, progress)

    attempts = gather(
        "Clustering the data", methodcaller("attempt", data, checked=True), trials.each, passes=1
    )
    refusals = {at: str(why) for at, why in enumerate(attempts) if isinstance(why, InputError)}
    accepted = [at for at in range(len(attempts)) if at not in refusals]
    tried, labels = [trials.each[at] for at in accepted], [attempts[at] for at in accepted]
    if refusals and all(trial.trivial for trial in tried):
        raise InputError(next(iter(refusals.values())))
    scores = pd.DataFrame(
        {"clusters": [each.max() + 1 for each in labels]}, accepted, dtype="Int64"
    )

    near: list[float] = []
    if with_gap:
        like = ClusterFree.like(data, standardized=study.prepared.standardized)
        draw = partial(criteria.cluster_free_squares, like, tried)
        free = np.array(gather("Clustering data without clusters", draw, range(trials.repeats)))
        observed = np.array([criteria.log_squares(data, each) for each in labels])
        scores["gap"], scores["gap_error"] = gap, _ = gap_statistic(observed, free)
        near = [tried[at].value for at in np.flatnonzero(near_peak(gap, free))]
    scores["silhouette"] = criteria.silhouettes(data, labels, study.settings.seed)
    leave_out, folds = partial(criteria.left_out_error, data, tried), criteria.folds(data.shape[1])
    scores["figure_of_merit"] = np.sum(gather("Leaving out features", leave_out, folds), axis=0)
    perturb, plans = partial(_stability, trials.repeats), _plans(study, subset, tried, labels)
    scores["stability"] = gather(
        f"Clustering {study.model.runs}", perturb, plans, passes=trials.repeats
    )

    notes, communities = advice.how_computed(study, trials), None
    of_samples, separations = study.prepared.items == "samples", {}
    if setting == "k" and of_samples:
        separate = partial(study.separation_of, subset)
        progress.begin("Testing whether the clusters are separate")
        separations = {trial.k: separate(own) for trial, own in zip(tried, labels, strict=True)}
        scores["groups"] = pd.array([len(s.groups) for s in separations.values()], "Int64")
    if setting == "k":
        try:
            modularity = _modularity(study, progress)
            communities = int(modularity.idxmax())
            scores["modularity"] = modularity.reindex([trial.k for trial in tried]).to_numpy()
        except InputError as error:
            notes += (f"Modularity is left out. {error}",)
    for name, classes in _known_classes(study).items():
        counts = [criteria.misclassified(each, classes[trials.rows]) for each in labels]
        scores[f"{name}{advice.MISCLASSIFIED}"] = pd.array(counts, dtype="Int64")

    table = pd.DataFrame({setting: [trial.value for trial in trials.each]}).join(scores)
    table["note"] = [refusals.get(at, "") for at in table.index]
    suggestion = None
    if setting != "k":
        sentences = advice.about_setting(table, setting, near)
    elif of_samples:
        suggestion, sentences = advice.about_subtypes(table, separations)
    else:
        suggestion, sentences = advice.about_k(table, near, communities, study)
    if study.reference_choice.method is not trials.choice.method and setting == "k":
        sentences, notes = (*sentences, notes[0]), notes[1:]  # it is not the method asked for
    return Sweep(
        setting=setting,
        table=table,
        suggestion=suggestion,
        sentences=sentences,
        notes=notes,
    )


def sweep_key(study: Study, setting: str = "k", values: Sequence[float] | None = None) -> str:
    """Equal for sweeps with equal results. Choosing one of the swept values does not change it."""
    used = study.settings.of_stage("cluster") | study.settings.of_stage("run", study.model.name)
    del used["k"], used["reference"]  # the trials hold these
    own = study.reference_choice if study.reference_choice.chooses_k else None
    trials, classes = Trials.of(study, setting, values).each, _known_classes(study)
    return fingerprint(
        study.prepared.key,
        study.inputs.sources,
        used,
        own,
        trials,
        list(classes),
        *classes.values(),
    )


def sweep_seconds(study: Study, setting: str = "k", values: Sequence[float] | None = None) -> float:
    modularity = _modularity_seconds(study) if setting == "k" else None
    return Trials.of(study, setting, values).seconds / study.workers.cores + (modularity or 0)


def _gather(
    study: Study,
    trials: Trials,
    progress: Progress,
    stage: str,
    function: Callable[[Any], Any],
    tasks: Iterable[Any],
    passes: int | None = None,
) -> list[Any]:
    """`passes` counts how often all values are tried: by default, once by each task."""
    tasks = list(tasks)
    progress.begin(stage, len(tasks))
    return study.workers.gather(
        function,
        tasks,
        releases_gil=trials.choice.method.releases_gil,
        seconds=trials.pass_seconds * (passes or len(tasks)),
        progress=progress,
    )


def _plans(
    study: Study, subset: Prepared, tried: Sequence[Trial], labels: Sequence[Ints]
) -> Iterator[tuple[RunPlan, Ints]]:
    """The runs that each value would get, with the clustering that they are compared with."""
    for trial, own in zip(tried, labels, strict=True):
        plan = plan_runs(subset, study.settings, Fit(own), noise_level(subset, own))
        yield replace(plan, choice=trial.choice, k=trial.k), own


def _stability(copies: int, task: tuple[RunPlan, Ints]) -> float:
    return criteria.stability(*task, copies)


def _known_classes(study: Study) -> dict[str, Ints]:
    names = made_unique([name for name, _, _ in study.outside_labels])
    return {name: codes for name, (_, codes, _) in zip(names, study.outside_labels, strict=True)}


def _modularity_seconds(study: Study) -> float | None:
    """None where there are too many items. A divisive reference is worth waiting for."""
    method, (n_items, n_features) = DIVISIVE, study.prepared.values.shape
    seconds = MethodChoice(method).seconds((n_items, n_features), 2)
    affordable = seconds <= MODULARITY_SECONDS or study.reference_choice.method is method
    return seconds if affordable and n_items <= (method.max_items or n_items) else None


def _modularity(study: Study, progress: Progress) -> pd.Series:
    """Modularity by number of communities."""
    if (seconds := _modularity_seconds(study)) is None:
        raise InputError(f"It is too slow for so many {study.prepared.items}.")

    own = study.reference_choice
    choice = own if own.method is DIVISIVE else parse_method("divisive")
    curve = partial(modularity_curve, neighbors=choice.options["neighbors"])
    progress.begin("Dividing the neighbour graph", 1)
    [(communities, modularity)] = study.workers.gather(
        curve, [study.prepared.values], releases_gil=False, seconds=seconds, progress=progress
    )
    return pd.Series(modularity).groupby(np.asarray(communities)).max()
