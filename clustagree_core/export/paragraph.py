"""A methods paragraph for a paper, filled from the analysis."""

from clustagree_core import __version__
from clustagree_core._support.rounding import rounded
from clustagree_core._support.wording import Caution, joined
from clustagree_core.interpret.enrichment.functions import find_functions
from clustagree_core.judge.fit import CLEAR_CORRELATION, CLEAR_NOISE
from clustagree_core.judge.separation import FEWEST_MEMBERS
from clustagree_core.judge.verdict import CORE_STABILITY
from clustagree_core.methods import parse_method
from clustagree_core.perturb.models import NOISE, REPEAT
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present import sentences
from clustagree_core.present.enrichment import describe_functions
from clustagree_core.present.separation import separation_sentence

CITATION = (
    "Liu X, Lee S-C, Casella G, Peter GF (2008). Assessing agreement of clustering methods with "
    "gene expression microarray data."
)
_NOISE_SOURCES = {
    "given": "was set by hand",
    "replicates": "was the standard error of each gene's replicates",
    "neighbouring times": "was estimated from differences between residuals at neighbouring times",
    "residuals": "was estimated from the residuals about the cluster means",
}


def methods_paragraph(analysis: Analysis) -> str:
    settings, prepared, reference = analysis.settings, analysis.prepared, analysis.reference
    steps = [step for step in prepared.steps if not isinstance(step, Caution)]
    n_items, n_features = prepared.values.shape
    parts = [
        f"Cluster agreement was assessed with ClustAgree {__version__}, following Liu et al. "
        "(2008).",
        f"The data were prepared in these steps: {'; '.join(map(_as_clause, steps))}.",
        f"The {n_items:,} {prepared.items}, with {n_features:,} values each, were divided into "
        f"{len(reference.clusters)} clusters by {reference.title}, which was then applied to "
        f"{len(analysis.runs):,} {sentences.copies_phrase(analysis)}, with seed {settings.seed}.",
    ]
    if parse_method(settings.reference).method.uses_starts:
        parts.append(f"On each copy the best of {settings.starts} random starts was kept.")
    factor = "" if settings.sigma_factor == 1 else f", multiplied by {settings.sigma_factor:g}"
    if analysis.model == NOISE:
        parts.append(f"The noise level {_NOISE_SOURCES[analysis.noise_source]}{factor}.")
    elif analysis.model == REPEAT:
        parts.append(
            "The errors were random mixes of the replicates' residuals, shared by all genes and "
            f"scaled to the moderated standard error of a difference between experiments{factor}."
        )
    parts.append(
        "Whether clusters were separate was tested against random rotations of the data. "
        + separation_sentence(analysis)
    )
    weights = ", ".join(f"{weight:.3f}" for weight in analysis.baseline.weights)
    parts.append(
        f"Agreement was the weighted share of concordant pairs (weights {weights}), and its "
        f"threshold the {settings.alpha:g} quantile over the copies, for all {prepared.items} "
        "together and for each one."
    )
    outcomes = []
    for name, verdict in analysis.verdicts.items():
        agreement, threshold = rounded(verdict.comparison.agreement.overall, verdict.threshold)
        outcomes.append(
            f"{analysis.compared[name].title} (agreement {agreement}, threshold {threshold}: "
            f"{verdict.word}{', a close call' * verdict.close_call})"
        )
    if outcomes:
        parts.append(f"The reference was compared with {joined(outcomes)}.")
    fit = ", lay closer to its centre than 95% of random profiles" * prepared.standardized
    if fit and prepared.noise is not None:
        fit += (
            f" (or correlated with it at {CLEAR_CORRELATION} or more, with a standardised noise "
            f"level below {CLEAR_NOISE})"
        )
    place = "a separate or graded cluster" if prepared.items == "samples" else "a cluster"
    parts.append(
        f"In {place} of {FEWEST_MEMBERS} or more, a {prepared.item} was called core if it "
        f"stayed with most of its cluster in at least {CORE_STABILITY:.0%} of copies{fit} and was "
        "moved by no comparison."
    )
    if functions := find_functions(analysis):
        parts.append(describe_functions(analysis, functions).method)
    return " ".join(parts)


def _as_clause(step: str) -> str:
    clause = step.removesuffix(".").replace(": ", " (", 1) + ")" * (": " in step)
    return clause[0].lower() + clause[1:].replace(") (", "; ")
