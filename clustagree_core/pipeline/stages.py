"""The stages between the prepared matrix and the result, as plain functions that cache nothing."""

import time
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask
from clustagree_core._support.parallel import Workers
from clustagree_core._support.projections import narrowed
from clustagree_core.agreement.matching import UNLABELLED, cluster_means
from clustagree_core.errors import InputError
from clustagree_core.judge.fit import fits_centre
from clustagree_core.judge.separation import Separation, judge_separation
from clustagree_core.judge.structure import Structure, check_structure
from clustagree_core.methods import parse_method
from clustagree_core.methods.base import MethodChoice
from clustagree_core.perturb.models import COHORT, REPEAT, choose_model
from clustagree_core.perturb.noise_level import estimate_noise
from clustagree_core.perturb.plan import RunPlan
from clustagree_core.pipeline.checks import check_clusterable
from clustagree_core.pipeline.settings import Settings
from clustagree_core.prepare.gene_tests import CHANGE
from clustagree_core.prepare.prepared import Prepared

UNKNOWN_SECONDS = 0.05


@dataclass(frozen=True, eq=False)
class Fit:
    """A method's labels for the data itself, before they are numbered."""

    labels: Ints
    seconds: float = 0.0


def fit_method(
    prepared: Prepared, choice: MethodChoice, k: int, seed: int, workers: Workers
) -> Fit:
    check_clusterable(prepared, choice, k)
    choice.check_values(prepared.values)
    start = time.perf_counter()
    labels = workers.call(
        partial(choice.cluster_data, prepared.values, k, seed),
        releases_gil=choice.method.releases_gil and not choice.method.cluster_data,
        seconds=choice.seconds_for_data(prepared.values.shape, k),
    )
    if (labels != UNLABELLED).sum() < 2:
        raise InputError(f"{choice.title} found no cluster. Try other settings.")
    return Fit(labels, time.perf_counter() - start)


def noise_level(prepared: Prepared, labels: Ints) -> float | Floats:
    """Each value's own where there are replicates, or else one estimate for all."""
    if prepared.noise is not None:
        return prepared.noise
    known = labels != UNLABELLED
    return estimate_noise(prepared.values[known], labels[known], prepared.features)


def plan_runs(prepared: Prepared, settings: Settings, fit: Fit, sigma: float | Floats) -> RunPlan:
    choice, values = parse_method(settings.reference), prepared.values
    model = choose_model(settings.perturbation, prepared, settings.sigma)
    if model == COHORT and not choice.needs_features:
        values = narrowed(values)
    k = settings.k or int(fit.labels.max()) + 1
    return RunPlan(
        items=prepared.items,
        values=values.astype(np.float32),
        data_shape=prepared.values.shape,
        features=prepared.features,
        standardized=prepared.standardized,
        reference=fit.labels,
        choice=choice,
        k=k,
        starts=settings.starts,
        seed=settings.seed,
        model=model,
        sigma=sigma if settings.sigma is None else settings.sigma,
        factor=settings.sigma_factor,
        scatter=prepared.scatter.in_float32() if prepared.scatter and model == REPEAT else None,
        hidden=settings.hidden,
        seconds_per_run=seconds_per_run(prepared, settings, k) or fit.seconds or UNKNOWN_SECONDS,
    )


def seconds_per_run(prepared: Prepared, settings: Settings, k: int) -> float:
    """Roughly, on one core, by formula alone. It is 0 for a method that has none."""
    choice, (n, d) = parse_method(settings.reference), prepared.values.shape
    model = choose_model(settings.perturbation, prepared, settings.sigma)
    shape = (
        (n // 3 + 1, min(n, d) if not choice.needs_features else d) if model == COHORT else (n, d)
    )
    clustering = choice.seconds_per_run(shape, k, settings.starts)
    return clustering and clustering + model.seconds(prepared.items, n, d)


def find_structure(prepared: Prepared, seed: int) -> Structure:
    """Replicates can show that profiles are real, even if they point in all directions."""
    found = check_structure(prepared.values, standardized=prepared.standardized, seed=seed)
    real = CHANGE in prepared.tests and (prepared.tests[CHANGE][prepared.kept] <= 0.01).mean() > 0.5
    return replace(found, present=True) if real else found


def separate_clusters(prepared: Prepared, labels: Ints, sources: Ints, seed: int) -> Separation:
    if prepared.items == "genes":
        return judge_separation(prepared.values, labels, seed)
    # Standardising flattens a cloud, which would then pass. Genes differ too much in size.
    unscaled = prepared.values * (prepared.spreads[:, np.newaxis] if prepared.standardized else 1)
    return judge_separation(unscaled, labels, seed, sources=sources[prepared.kept])


def fitting_items(prepared: Prepared, labels: Ints, seed: int) -> Mask:
    """Those that have their cluster's shape. Only standardised items can be judged by shape."""
    if not prepared.standardized:
        return np.ones(len(labels), bool)
    centres = cluster_means(prepared.values, labels)
    return fits_centre(prepared.values, prepared.noise, labels, centres, seed)
