"""Results in a biologist's words. Plain text, the same on pages, in the terminal and in reports."""

import numpy as np

from clustagree_core._support.cache import memoised
from clustagree_core._support.rounding import rounded
from clustagree_core._support.wording import counted, joined
from clustagree_core.agreement.measures import chance_agreement
from clustagree_core.interpret.members import is_core
from clustagree_core.interpret.screen import Screen
from clustagree_core.judge.stopping import stability_error
from clustagree_core.judge.verdict import (
    AGREE,
    BORDERLINE,
    CORE,
    CORE_STABILITY,
    DISAGREE,
    LEAST_RAND,
    MOVED,
    NO_STRUCTURE,
    REGROUPED,
    UNSTABLE,
)
from clustagree_core.perturb.cohort import cohort_size
from clustagree_core.perturb.models import COHORT, REPEAT
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.study import Study
from clustagree_core.present.phrases import verdict_numbers
from clustagree_core.present.separation import structure_sentence

MAX_NAMED = 12
MAX_PLACES = 2
LOOSE_SHARE = 0.25


def data_line(of: Study | Analysis) -> str:
    return f"{of.inputs.table.name} · {len(of.prepared.values):,} {of.prepared.items}"


def context_line(analysis: Analysis) -> str:
    """One line that names the data and settings behind the results."""
    reference = analysis.reference
    parts = (
        data_line(analysis),
        f"{counted(len(reference.clusters), 'cluster')} by {reference.title}",
        f"{len(analysis.runs):,} runs",
    )
    return " · ".join(parts)


def match_sentence(analysis: Analysis, name: str) -> str:
    """How many items match between the comparison and the reference."""
    verdict, title = analysis.verdicts[name], analysis.compared[name].title
    n_compared, n_apart = len(verdict.comparison.items), len(verdict.comparison.misclassified)
    text = (
        f"{n_compared - n_apart:,} of {n_compared:,} {analysis.prepared.items} match between "
        f"{title} and {analysis.reference.title}"
    )
    if n_apart or verdict.n_moved:
        text += (
            f", and {verdict.n_moved:,} {'is' if verdict.n_moved == 1 else 'are'} flagged as moved"
        )
    return f"{text}."


def verdict_reason(analysis: Analysis, name: str) -> str:
    """The reason for the verdict, written to follow the verdict's word and a colon."""
    verdict, items, model = analysis.verdicts[name], analysis.prepared.items, analysis.model
    if verdict.word == AGREE and not len(verdict.comparison.misclassified):
        return "the clusters are the same."
    if verdict.word == AGREE:
        return f"the rest is no more than {model.cause} would change."
    if verdict.word == DISAGREE and verdict.threshold == 1:
        return f"{model.cause} would almost never move a single one, so any difference counts."
    if verdict.word == DISAGREE:
        return f"the rest is more than {model.cause} would change."
    if verdict.word == NO_STRUCTURE:
        return "there are no clusters to agree about."
    if verdict.comparison.has_single_cluster:
        return f"one of them puts all these {items} in a single cluster."
    return f"{model.cause} would change so much that all but unrelated clusterings pass too."


def verdict_sentence(analysis: Analysis, name: str) -> str:
    word = analysis.verdicts[name].word.capitalize()
    return f"{match_sentence(analysis, name)} {word}: {verdict_reason(analysis, name)}"


def method_cautions(analysis: Analysis) -> str:
    """The cautions raised by clustering, without those from reading and preparing the data."""
    return " ".join(caution for caution in analysis.cautions if caution not in analysis.notes)


def loose_sentence(analysis: Analysis) -> str:
    """A warning against reading `agree` as `the same`. Empty when there is no such risk."""
    agreeing = [v.comparison for v in analysis.verdicts.values() if v.word == AGREE]
    if not any(len(c.misclassified) > LOOSE_SHARE * len(c.items) for c in agreeing):
        return ""
    return (
        f"Here “agree” does not mean alike: {analysis.model.cause} would move many "
        f"{analysis.prepared.items} between these clusters."
    )


def apart_sentence(analysis: Analysis, name: str) -> str:
    """The items placed differently, by name, when they are few enough to read."""
    apart = analysis.prepared.ids[analysis.verdicts[name].comparison.misclassified]
    return f"Placed differently: {', '.join(apart)}." if 0 < len(apart) <= MAX_NAMED else ""


def verdict_figures(analysis: Analysis, name: str) -> str:
    verdict = analysis.verdicts[name]
    comparison = verdict.comparison
    agreement, threshold, p = verdict_numbers(
        comparison.agreement.overall, verdict.threshold, comparison.p_value, analysis.settings.alpha
    )
    [rand] = rounded(comparison.agreement.indices.adjusted_rand, like=".2f", limits=[LEAST_RAND])
    text = (
        f"Agreement {agreement} against a threshold of {threshold} (p = {p}); adjusted Rand index "
        f"{rand}."
    )
    own, theirs = len(analysis.reference.clusters), len(analysis.compared[name].clusters)
    if verdict.word == DISAGREE and own != theirs:
        text += f" It has {theirs:,} groups against {own}, so some difference is forced."
    if verdict.close_call:
        text += f" With {len(analysis.runs):,} runs this is a close call: add more to settle it."
    return text


def moved_sentence(analysis: Analysis, names: list[str]) -> str:
    """What the comparisons moved. They must all cover the same items."""
    moves = [f"{analysis.verdicts[n].n_moved:,} by {analysis.compared[n].title}" for n in names]
    by_noise = _roughly(analysis.verdicts[names[0]].noise_moves_mean)
    return f"Flagged as moved: {joined(moves)}. A run moves {by_noise} on average."


def flag_sentence(analysis: Analysis, name: str) -> str:
    verdict, item = analysis.verdicts[name], analysis.prepared.item
    text = f"{counted(verdict.n_moved, item)} moved"
    own = analysis.reference.labels[verdict.comparison.items]
    clusters, counts = np.unique(own[verdict.flags == REGROUPED], return_counts=True)
    if len(clusters):
        largest = np.argsort(-counts, kind="stable")[:MAX_PLACES]
        where = [
            f"{counts[at]:,} in cluster {analysis.reference.name_of(int(clusters[at]))}"
            for at in largest
        ]
        if rest := counts.sum() - counts[largest].sum():
            where.append(f"{rest:,} elsewhere")
        text += f" and {counts.sum():,} regrouped ({', '.join(where)})"
        text += f", so {verdict.n_flagged:,} flagged"
    return f"{text}."


def noise_flag_sentence(analysis: Analysis, name: str) -> str:
    verdict = analysis.verdicts[name]
    mean, high = verdict.noise_flags_mean, verdict.noise_flags_high
    usually = f"{f'at most {high:,.0f}' if high else 'none'} in 95% of runs"
    if mean > high:
        return f"Chance alone flags {usually}, but more in the rest: {_roughly(mean)} on average."
    return f"Chance alone flags {_roughly(mean)} on average, and {usually}."


def _roughly(count: float) -> str:
    return f"{count:,.{0 if count >= 10 else 1}f}"


def status_sentence(analysis: Analysis) -> str:
    core, borderline, unstable = (
        int((analysis.status == status).sum()) for status in (CORE, BORDERLINE, UNSTABLE)
    )
    return (
        f"Of {analysis.n_items:,} {analysis.prepared.items}, {core:,} "
        f"{'is' if core == 1 else 'are'} core ({analysis.model.shown}), {borderline:,} borderline "
        f"and {unstable:,} unstable."
    )


@memoised
def promise_sentence(analysis: Analysis) -> str:
    """Caveats on what the status `core` means in this analysis."""
    core, items, told = is_core(analysis), analysis.prepared.items, []
    if core.any() and analysis.model not in (REPEAT, COHORT):
        lacking = items == "genes" and analysis.prepared.noise is None
        told.append(
            f"{'Without replicates, that' if lacking else 'That'} does not show that a repeat "
            "would give the same clusters."
        )
    if elsewhere := int((core & (analysis.methods_agreeing < analysis.methods_judging)).sum()):
        told.append(
            f"Some comparison has {elsewhere:,} of the core {items} in another cluster, without "
            "flagging them as moved."
        )
    error, runs = 100 * stability_error(len(analysis.runs)), len(analysis.runs)
    told.append(f"With {runs:,} runs, a stability has a standard error of at most {error:.1f}%.")
    return " ".join(told)


@memoised
def ambiguous_sentence(analysis: Analysis) -> str:
    """The items that are not core, the most doubtful first: all of a few, or the first of many."""
    if not is_core(analysis).any():
        return ""
    ranked = Screen().select(analysis)
    ids = analysis.prepared.ids[ranked[~is_core(analysis)[ranked]]]
    if len(ids) > MAX_NAMED:
        return f"Most doubtful: {', '.join(ids[:3])}."
    return f"Ambiguous: {', '.join(ids)}." if len(ids) else ""


def coverage_sentence(analysis: Analysis, names: list[str]) -> str:
    """Which items these comparisons cover, the same for each. Empty when they cover all."""
    covered = len(analysis.verdicts[names[0]].comparison.items) if names else analysis.n_items
    if covered == analysis.n_items:
        return ""
    return f"On the {covered:,} {analysis.prepared.items} labelled in {joined(names)}."


def copies_phrase(analysis: Analysis) -> str:
    settings, model = analysis.settings, analysis.model
    n_drawn = cohort_size(analysis.reference.labels, settings.sigma_factor)
    own = analysis.noise_source == "replicates"
    level = "each gene's own noise level, on average" if own else "noise level"
    detail = {
        "repeat": "with errors drawn from the replicates",
        "cohort": f"(clustering {n_drawn:,} of the {analysis.n_items:,} samples and placing the "
        "rest varies as much as a new cohort would)",
        "noise": f"of the data ({level} {analysis.sigma:.2f})",
        "missing": f"of the data, with {settings.hidden:.0%} of values hidden",
        "resample": f"of the {'columns' if analysis.prepared.items == 'genes' else 'genes'}",
    }[model.name]
    return f"{model.runs} {detail}"


def unrelated_score(analysis: Analysis) -> str:
    score = chance_agreement(analysis.reference.labels, analysis.baseline.weights)
    return f"about {score:.2f}".removesuffix("0")


def global_legend(analysis: Analysis) -> str:
    return (
        f"The bars show how well {analysis.reference.title} agrees with itself on "
        f"{len(analysis.runs):,} {copies_phrase(analysis)}. "
        f"The threshold cuts off their lowest {analysis.settings.alpha * 100:g}%, and a clustering "
        "to its left disagrees. Identical clusterings score 1, and unrelated ones "
        f"{unrelated_score(analysis)}."
    )


def number_notes(analysis: Analysis) -> list[str]:
    weights = ", ".join(f"{weight:.3f}" for weight in analysis.baseline.weights)
    return [
        "Agreement: the weighted share of pairs that both clusterings keep together or both keep "
        f"apart. The weights are {weights}.",
        "p: the share of runs that agree with the reference no better than this does.",
        "Adjusted Rand, Rand and Jaccard: the usual indices, for comparison with other "
        "work. The adjusted Rand index is 0 for unrelated clusterings.",
        "Placed differently: outside the best one-to-one matching of the two sets of clusters.",
        structure_sentence(analysis),
    ]


def verdict_meanings(analysis: Analysis) -> dict[str, str]:
    return {
        "reference": "the method whose clusters you would report; the others are compared with it",
        "run": f"the reference is applied to one of the {analysis.model.runs}",
        "agreement": f"how alike two clusterings treat the pairs of {analysis.prepared.items}: 1 "
        f"if identical, {unrelated_score(analysis)} if unrelated",
        "threshold": "the agreement that nearly all runs reach; a clustering below it disagrees",
        "p": "the share of runs that differ from the reference at least as much",
        "adjusted Rand index": "the usual measure, to compare with other work: 1 if identical, 0 "
        "if unrelated",
    }


def status_meanings(items: str) -> dict[str, str]:
    return {
        CORE: f"stays with its cluster in at least {CORE_STABILITY:.0%} of runs, fits its profile, "
        "and is not flagged as moved"
        + (". Its cluster is separate or graded" if items == "samples" else ""),
        BORDERLINE: "neither core nor unstable",
        UNSTABLE: "stays with its cluster in under half of the runs",
        MOVED: f"a comparison puts it with other {items}, further than the runs do",
        REGROUPED: "it keeps its companions, but a comparison splits or changes their cluster",
        "agreeing": "how many of the comparisons put it in the cluster that matches its own",
    }


def local_legend(analysis: Analysis) -> str:
    return (
        f"Each point is one of the {analysis.prepared.items}. The higher it lies, the more "
        "constantly it keeps the same companions from run to run."
    )
