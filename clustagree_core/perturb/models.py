"""Perturbation models: ways to simulate another measurement of the data."""

import numpy as np

from clustagree_core._support.arrays import Floats
from clustagree_core.errors import InputError
from clustagree_core.perturb.cohort import draw_cohorts, place_samples
from clustagree_core.perturb.plan import DONOR_BLOCK, Perturbation, RunPlan
from clustagree_core.prepare.gaps import fill_gaps
from clustagree_core.prepare.prepared import Prepared
from clustagree_core.read.design.design import Design


def add_noise(plan: RunPlan, runs: range) -> Floats:
    """Equation 4, with an independent draw for every item and feature."""
    from clustagree_core.kernels.noise import add_normal_noise

    draws = plan.random_words(runs, -(-plan.values.size // 4)).view(np.uint16)
    return add_normal_noise(plan.values, np.asarray(plan.sigma * plan.factor), draws)


def repeat_experiment(plan: RunPlan, runs: range) -> Floats:
    """Errors that are random mixes of the experiment's own residual columns.

    One mix serves all genes, so they err together as they really do. What they share is known
    from few columns, so the size of a whole mix varies too, as in Student's distribution.
    """
    from clustagree_core.kernels.noise import add_errors

    scatter = plan.scatter
    assert scatter
    shape = scatter.residuals.shape[1], plan.values.shape[1]
    generators, shared = list(map(plan.generator, runs)), scatter.shared
    mixes = [
        rng.normal(size=shape) * np.sqrt(scatter.freedom / rng.chisquare(scatter.freedom))
        for rng in generators
    ]
    errors = scatter.residuals @ (plan.factor * shared**0.5 * np.array(mixes, np.float32))
    for copy, rng in zip(errors, generators, strict=True) if shared < 1 else ():
        copy += plan.factor * (1 - shared) ** 0.5 * rng.standard_normal(copy.shape, np.float32)
    expected = plan.values + scatter.offsets
    return add_errors(errors, expected, scatter.deviations, standardize=plan.standardized)


def hide_and_fill(plan: RunPlan, runs: range) -> Floats:
    """Lose a share of the values at random, and fill them as real gaps are filled."""
    by_gene = plan.values if plan.items == "genes" else plan.values.T
    columns = plan.features if plan.items == "genes" else Design(())
    hidden = (plan.generator(run).random(by_gene.shape, np.float32) < plan.hidden for run in runs)
    copies = np.stack(
        [fill_gaps(np.where(gaps, np.nan, by_gene), columns, DONOR_BLOCK) for gaps in hidden]
    )
    return copies if plan.items == "genes" else copies.transpose(0, 2, 1)


def resample_features(plan: RunPlan, runs: range) -> Floats:
    """The bootstrap: as many features as before, drawn with replacement."""
    count = plan.values.shape[1]
    return np.stack(
        [plan.values[:, plan.generator(run).integers(count, size=count)] for run in runs]
    )


REPEAT = Perturbation(
    name="repeat",
    title="Repeat the experiment",
    summary="simulates a repeat of the experiment, with errors like those between your replicates",
    runs="simulated repeats",
    cause="a repeat of the experiment",
    shown="stable in simulated repeats",
    make_copies=repeat_experiment,
    cost=(2e-5, 3e-9, 0),
)
COHORT = Perturbation(
    name="cohort",
    title="Draw another cohort",
    summary="draws a third of the samples, which then stand for another cohort",
    runs="resampled cohorts",
    cause="another cohort",
    shown="stable in resampled cohorts",
    make_copies=draw_cohorts,
    place=place_samples,
)
NOISE = Perturbation(
    name="noise",
    title="Add noise",
    summary="adds fresh noise to the data",
    runs="noisy copies",
    cause="added noise",
    shown="stable under added noise",
    make_copies=add_noise,
)
MISSING = Perturbation(
    name="missing",
    title="Hide and refill values",
    summary="hides some values and fills them in again",
    runs="refilled copies",
    cause="hiding values",
    shown="stable when values are hidden",
    make_copies=hide_and_fill,
    cost=(1e-4, 1e-7, 2e-11),
)
RESAMPLE = Perturbation(
    name="resample",
    title="Resample the measurements",
    summary="draws the measurements anew, some twice and some not at all",
    runs="resampled copies",
    cause="resampling",
    shown="stable when the measurements are resampled",
    make_copies=resample_features,
    cost=(2e-5, 0, 0),
)
PERTURBATIONS = {model.name: model for model in (REPEAT, COHORT, NOISE, MISSING, RESAMPLE)}


def suitable_models(prepared: Prepared) -> list[Perturbation]:
    """The one most like a real repeat comes first."""
    best = [COHORT] if prepared.items == "samples" else [REPEAT] if prepared.scatter else []
    return [*best, NOISE, MISSING, RESAMPLE]


def choose_model(name: str, prepared: Prepared, sigma: float | None) -> Perturbation:
    suitable = suitable_models(prepared)
    if name == "auto":
        return suitable[0] if sigma is None else NOISE
    if (model := PERTURBATIONS[name]) not in suitable:
        needed = "samples to be clustered" if model == COHORT else "genes measured in replicates"
        raise InputError(f"The perturbation {name} needs {needed}. Choose auto instead.")
    return model
