"""Results in a biologist's words. Plain text, the same on pages, in the terminal and in reports."""

import numpy as np

from clustagree_core.analysis import Study
from clustagree_core.explain.clusters import is_core
from clustagree_core.explain.screening import Screen
from clustagree_core.judge.verdict import (
    AGREE,
    BORDERLINE,
    CORE,
    CORE_STABILITY,
    DISAGREE,
    MAX_CHANCE_PASS,
    MOVED,
    NO_STRUCTURE,
    REGROUPED,
    UNSTABLE,
)
from clustagree_core.result import Analysis
from clustagree_core.wording import counted, joined

MAX_NAMED = 12
MAX_PLACES = 2
LOOSE_SHARE = 0.25


def data_line(of: Study | Analysis) -> str:
    return f"{of.inputs.table.name} · {len(of.prepared.values):,} {of.prepared.items}"


def context_line(analysis: Analysis) -> str:
    """What the results are of."""
    reference = analysis.reference
    parts = (
        data_line(analysis),
        f"{counted(len(reference.clusters), 'cluster')} by {reference.title}",
        f"{len(analysis.runs):,} runs",
    )
    return " · ".join(parts)


def verdict_sentence(analysis: Analysis, name: str) -> str:
    verdict, items = analysis.verdicts[name], analysis.prepared.items
    title, reference = analysis.compared[name].title, analysis.reference.title
    n_compared, n_apart = len(verdict.comparison.items), len(verdict.comparison.misclassified)
    match = f"{n_compared - n_apart:,} of {n_compared:,} {items} match"
    if n_apart:
        match += f" and {n_apart:,} {'is' if n_apart == 1 else 'are'} placed differently"
    if verdict.word == AGREE:
        within = f", no more than noise alone moves {reference}" if n_apart else ""
        return f"{title} agrees with {reference}: {match}{within}."
    if verdict.word == DISAGREE:
        why = (
            f"Noise almost never changes {reference}, so any difference counts"
            if verdict.threshold == 1
            else f"That is further than noise alone moves {reference}"
        )
        return f"Between {title} and {reference}, {match}. {why}."
    if verdict.word == NO_STRUCTURE:
        why = f"the {items} differ only as noise would, so there are no clusters to agree about"
    elif verdict.comparison.has_single_cluster:
        why = f"one of them puts all these {items} in a single cluster"
    else:
        why = (
            f"random labels would pass too ({verdict.chance_pass:.0%} of them, where "
            f"{MAX_CHANCE_PASS:.0%} is allowed)"
        )
    return f"{title} cannot be judged against {reference}: {match}, but {why}."


def loose_sentence(analysis: Analysis) -> str:
    """A warning against reading `agree` as `the same`. Empty when there is no such risk."""
    agreeing = [v.comparison for v in analysis.verdicts.values() if v.word == AGREE]
    if not any(len(c.misclassified) > LOOSE_SHARE * len(c.items) for c in agreeing):
        return ""
    return (
        f"Here “agree” does not mean alike: noise alone moves many {analysis.prepared.items} "
        "between these clusters. Rely on the core ones, or try fewer clusters."
    )


def apart_sentence(analysis: Analysis, name: str) -> str:
    """The items placed differently, by name, when they are few enough to read."""
    apart = analysis.prepared.ids[analysis.verdicts[name].comparison.misclassified]
    return f"Placed differently: {', '.join(apart)}." if 0 < len(apart) <= MAX_NAMED else ""


def verdict_figures(analysis: Analysis, name: str) -> str:
    verdict = analysis.verdicts[name]
    comparison = verdict.comparison
    text = (
        f"Agreement {comparison.agreement.overall:.3f} against a threshold of "
        f"{verdict.threshold:.3f} (p = {comparison.p_value:.2g}); adjusted Rand index "
        f"{comparison.agreement.indices.adjusted_rand:.2f}."
    )
    own, theirs = len(analysis.reference.clusters), len(analysis.compared[name].clusters)
    if verdict.word == DISAGREE and own != theirs:
        text += f" It has {theirs:,} groups against {own}, so some difference is forced."
    if verdict.close_call:
        text += f" With {len(analysis.runs):,} runs this is a close call: add more to settle it."
    return text


def moved_sentence(analysis: Analysis, names: list[str]) -> str:
    """For comparisons that cover the same items."""
    moves = [f"{analysis.verdicts[n].n_moved:,} by {analysis.compared[n].title}" for n in names]
    by_noise = _roughly(analysis.verdicts[names[0]].noise_moves_mean)
    return f"Flagged as moved: {joined(moves)}. Noise alone moves {by_noise} on average."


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
        return f"Noise alone flags {usually}, but more in the rest: {_roughly(mean)} on average."
    return f"Noise alone flags {_roughly(mean)} on average, and {usually}."


def _roughly(count: float) -> str:
    return f"{count:,.{0 if count >= 10 else 1}f}"


def status_sentence(analysis: Analysis) -> str:
    core, borderline, unstable = (
        int((analysis.status == status).sum()) for status in (CORE, BORDERLINE, UNSTABLE)
    )
    return (
        f"Of {analysis.n_items:,} {analysis.prepared.items}, {core:,} are core (safe to "
        f"interpret), {borderline:,} borderline and {unstable:,} unstable."
    )


def ambiguous_sentence(analysis: Analysis) -> str:
    """The items that are not core, the most doubtful first: all of a few, or the first of many."""
    ranked = Screen().select(analysis)
    ids = analysis.prepared.ids[ranked[~is_core(analysis)[ranked]]]
    if len(ids) > MAX_NAMED:
        return f"Most doubtful: {', '.join(ids[:3])}."
    return f"Ambiguous: {', '.join(ids)}." if len(ids) else ""


def structure_sentence(analysis: Analysis) -> str:
    structure, items = analysis.structure, analysis.prepared.items
    figures = (
        f"neighbouring {items} are {structure.ratio:.2f} times as far apart as in shuffled data "
        f"(p = {structure.p_value:.2g})"
    )
    if structure.present:
        return f"The data has structure: {figures}."
    return (
        f"The differences between the {items} cannot be told from noise: {figures}. Any method "
        "will cut it into clusters, but they mean nothing. Keep only the genes that change, or "
        "check how the file was read."
    )


def coverage_sentence(analysis: Analysis, names: list[str]) -> str:
    """For comparisons that cover the same items. Empty when that is all of them."""
    covered = len(analysis.verdicts[names[0]].comparison.items) if names else analysis.n_items
    if covered == analysis.n_items:
        return ""
    return f"On the {covered:,} {analysis.prepared.items} labelled in {joined(names)}."


def copies_phrase(analysis: Analysis) -> str:
    settings = analysis.settings
    features = "columns" if analysis.prepared.items == "genes" else "genes"
    own = analysis.noise_source == "replicates"
    level = "each gene's own noise level, on average" if own else "noise level"
    return {
        "noise": f"noisy copies of the data ({level} {analysis.sigma:.2f})",
        "missing": f"copies of the data with {settings.hidden:.0%} of values hidden and refilled",
        "resample": f"copies of the data with the {features} resampled",
    }[settings.perturbation]


def global_legend(analysis: Analysis) -> str:
    return (
        f"The bars show how well {analysis.reference.title} agrees with itself on "
        f"{len(analysis.runs):,} {copies_phrase(analysis)}. "
        f"The threshold cuts off their lowest {analysis.settings.alpha * 100:g}%, and a clustering "
        "to its left disagrees. Identical clusterings score 1; unrelated ones about 0.5, not 0."
    )


def number_notes(analysis: Analysis) -> list[str]:
    weights = ", ".join(f"{weight:.3f}" for weight in analysis.baseline.weights)
    return [
        "Agreement: the weighted share of pairs that both clusterings keep together or both keep "
        f"apart. The weights are {weights}.",
        "p: the share of noisy copies that agree with the reference no better than this does.",
        "Adjusted Rand, Rand, Jaccard and kappa: the usual indices, for comparison with other "
        "work. The adjusted Rand index is 0 for unrelated clusterings.",
        "Placed differently: outside the best one-to-one matching of the two sets of clusters.",
        structure_sentence(analysis),
    ]


def verdict_meanings(analysis: Analysis) -> dict[str, str]:
    return {
        "reference": "the method whose clusters you would report; the others are compared with it",
        "run": "the reference clusters one disturbed copy of your data, as if you had repeated "
        "the experiment",
        "agreement": f"how alike two clusterings treat the pairs of {analysis.prepared.items}: 1 "
        "if identical, about 0.5 if unrelated",
        "threshold": "the agreement that nearly all runs reach; a clustering below it disagrees",
        "p": "the share of runs that differ from the reference at least as much",
        "adjusted Rand index": "the usual measure, to compare with other work: 1 if identical, 0 "
        "if unrelated",
    }


def status_meanings(items: str) -> dict[str, str]:
    return {
        CORE: f"stays with its cluster in at least {CORE_STABILITY:.0%} of runs, fits its profile, "
        "and no comparison moves it",
        BORDERLINE: "neither core nor unstable",
        UNSTABLE: "stays with its cluster in under half of the runs",
        MOVED: f"a comparison puts it with other {items}, further than noise does",
        REGROUPED: "it keeps its companions, but a comparison splits or changes their cluster",
    }


def local_legend(analysis: Analysis) -> str:
    return (
        f"Each point is one of the {analysis.prepared.items}. The higher it lies, the more "
        "constantly it keeps the same companions when noise is added."
    )
