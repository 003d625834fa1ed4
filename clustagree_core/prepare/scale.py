"""Telling counts, linear values and logs apart, and bringing the first two to log2."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Floats, Mask
from clustagree_core._support.wording import Caution, counted, quoted
from clustagree_core.errors import InputError
from clustagree_core.prepare.draft import Draft

SCALES = {
    "counts": "read counts",
    "linear": "intensities or ratios that are not yet logged",
    "log": "log values",
}
MIN_READS = 10
_LARGEST_LOG = 45  # beyond any log2 value or qPCR cycle number
_MIN_GENES_FOR_RATIOS = 10
_FEW_GENES = 1000
_SLIGHT_LOADING = 0.1  # log2
_RARE = 0.01  # of all cells
_MISSING_CODES = (-99999, -9999, -999, 999, 9999, 99999)


@dataclass(frozen=True)
class Scaling:
    """What was decided in bringing a table to log2."""

    kind: str  # one of `SCALES`
    size_factors: dict[str, float]
    floor: float | None
    offset: float | None  # added before taking logs; None for values that were logs


def missing_codes(values: Floats) -> list[int]:
    """Numbers such as -999 that stand for "missing": they occur, and nothing else comes near."""
    extremes = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    return [
        code
        for code in _MISSING_CODES
        if code in extremes and (values / code > 0.1).sum() == (values == code).sum()
    ]


def blank_missing_codes(draft: Draft) -> None:
    for code in missing_codes(draft.values):
        draft.values = np.where(draft.values == code, np.nan, draft.values)
        draft.steps.append(Caution(f"Took the value {code}, far from all others, for a gap."))


def detect_scale(values: Floats, *, intensities: bool = False) -> str:
    """One of `SCALES`. What is not clearly counts or linear is left alone, as "log"."""
    sample = values[:: max(1, values.size // 500_000)]
    sample = sample[np.isfinite(sample) & ~np.isin(sample, missing_codes(sample))]
    if not sample.any():
        return "log"
    # A few stray cells must not decide it, so `least` is not quite the minimum.
    least, low, middle, high, most = np.quantile(sample, [_RARE / 2, 0.01, 0.5, 0.99, 1])
    if least < 0:  # background-subtracted intensities dip below zero, but far less than they rise
        return "linear" if high > max(_LARGEST_LOG, middle + 4 * (middle - low)) else "log"
    whole = float((sample[sample > 0] % 1 == 0).mean())
    # salmon and RSEM share some reads between genes, so only part of their counts are whole.
    if most > _LARGEST_LOG and (whole == 1 or (whole > 0.25 and least == 0)):
        return "linear" if intensities else "counts"
    if high > _LARGEST_LOG or (most > 2 * _LARGEST_LOG and high > 10 * middle):
        return "linear"
    if least > 0 and low < 1 < high and low < middle < high and (middle < 2 or most > 30):
        lopsided = (high - middle) / (middle - low)
        lopsided_as_log = np.log(high / middle) / np.log(middle / low)
        if lopsided > max(1.5, lopsided_as_log, 1 / lopsided_as_log):
            return "linear"  # ratios: about 1, and symmetric only once logged
    return "log"


def size_factors(counts: Floats, reference: Floats | None = None) -> Floats:
    """Each library's median ratio to the genes' geometric means (Anders and Huber 2010).

    The means are those of the `reference` libraries, by default the same ones.
    """
    reference = counts if reference is None else reference
    complete = _complete_genes(reference)
    genes = complete if complete is not None else (reference > 0).sum(axis=1) > 1
    with np.errstate(divide="ignore", invalid="ignore"):
        depths = np.log(np.nansum(counts, axis=0)) - np.log(np.nansum(reference, axis=0)).mean()
        logs = np.log(np.where(reference[genes] > 0, reference[genes], np.nan))
        ratios = np.log(counts[genes]) - np.nanmean(logs, axis=1, keepdims=True)
    known = (c[np.isfinite(c) if complete is None else ~np.isnan(c)] for c in ratios.T)
    medians = np.array([np.median(column) if len(column) else np.nan for column in known])
    return np.exp(np.where(np.isfinite(medians), medians, depths))


def _complete_genes(counts: Floats) -> Mask | None:
    """Those seen in every library; None if they are too few to stand for the well-measured ones."""
    complete, measured = (counts > 0).all(axis=1), np.nansum(counts, axis=1) / counts.shape[1]
    needed = max(min(_MIN_GENES_FOR_RATIOS, len(counts)), (measured >= MIN_READS).sum() / 4)
    return np.asarray(complete) if complete.sum() >= needed else None


def normalise_counts(draft: Draft, min_samples: int) -> dict[str, float]:
    """Size factors come from all genes, since any selection would bias them."""
    counts, names = draft.values, draft.design.names
    if len(negative := np.flatnonzero((counts < 0).any(axis=0))):
        raise InputError(
            f"The sample {quoted(names[negative[0]])} has a negative count. Correct it or, if "
            "these are not counts, set the scale to linear or log."
        )
    if len(empty := np.flatnonzero(np.nansum(counts, axis=0) == 0)):
        raise InputError(
            f"The sample {quoted(names[empty[0]])} has no reads. Leave it out in the sample sheet."
        )
    factors, kind = size_factors(counts), " above zero" * (_complete_genes(counts) is None)
    draft.values = counts / factors
    draft.steps.append(
        f"Corrected for sequencing depth by the median of ratios{kind} (size factors "
        f"{factors.min():.2f} to {factors.max():.2f})."
    )
    if len(counts) < _FEW_GENES:
        draft.steps.append(
            Caution(
                "The correction for depth assumes that most genes do not change. If these were "
                "selected because they do, "
                "give the whole table with them as a gene list, or normalised values as linear."
            )
        )
    draft.set_aside(
        (counts >= MIN_READS).sum(axis=1) < min_samples,
        f"too few reads (the minimum is {MIN_READS} in {counted(min_samples, 'sample')})",
        "If these are not read counts, set the scale to linear or log.",
    )
    return dict(zip(names, factors.tolist(), strict=True))


def loadings(values: Floats, kind: str, reference: Floats | None = None) -> Floats:
    """Size factors of intensities, which may be logs."""
    linear = [x if kind != "log" or x is None else np.exp2(x) for x in (values, reference)]
    return np.nan_to_num(size_factors(*linear), nan=1, posinf=1)  # type: ignore[arg-type]


def unload(draft: Draft, kind: str, factors: Floats) -> None:
    draft.values = draft.values - np.log2(factors) if kind == "log" else draft.values / factors


def correct_loading(draft: Draft, kind: str) -> dict[str, float]:
    """Only where it is unequal beyond doubt, so that normalised values stay as they are.

    A few hundred proteins may really move together, so there replicates must show it.
    """
    factors, names = loadings(draft.values, kind), draft.design.names
    logs = pd.DataFrame(draft.values if kind == "log" else np.log2(draft.values.clip(1e-300)))
    shifts = logs.sub(logs.mean(axis=1), axis=0)
    errors = (1.25 * shifts.std() / np.sqrt(shifts.count())).to_numpy()  # of a median
    offsets, groups = pd.Series(np.log2(factors)), draft.design.group_of()
    if len(logs) < _FEW_GENES and len(set(groups)) < len(groups):
        offsets -= offsets.groupby(groups).transform("mean")
    if not (offsets.abs() > np.maximum(4 * errors, _SLIGHT_LOADING)).any():
        return {}
    unload(draft, kind, factors)
    least, most = (f"{factors[at]:.2f} in {quoted(names[at])}" for at in factors.argsort()[[0, -1]])
    draft.steps.append(
        Caution(
            f"Corrected unequal loading, from {least} to {most}, by the median of ratios. If most "
            "proteins really change, turn off 'Correct loading' (--no-loading)."
        )
    )
    return dict(zip(names, factors.tolist(), strict=True))


def background_floor(values: Floats) -> float | None:
    """For linear values, a floor that lets them be logged, if they need one.

    Common negatives are background noise, so their size shows where signal starts. Common zeros
    get 1 added instead. Stray cells of either kind join the smallest of the rest.
    """
    negative, positive = values[values < 0], values[values > 0]
    if len(negative) >= _RARE * values.size or not len(positive):
        return float(f"{-np.median(negative):.2g}") if len(negative) else None
    if (values == 0).mean() >= _RARE:
        return 0.0 if len(negative) else None
    return float(f"{np.quantile(positive, _RARE / 10):.2g}") if (values <= 0).any() else None


def take_log(draft: Draft, offset: float) -> None:
    draft.values = np.log2(draft.values + offset)
    draft.steps.append("Took log2 of each value" + (f" plus {offset:g}." if offset else "."))
