"""What a sweep's curves say, in plain sentences."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from clustagree_core._support.wording import joined
from clustagree_core.judge.separation import FEWEST_MEMBERS, NOT_SEPARATE, SEPARATE, Separation
from clustagree_core.pipeline.study import Study
from clustagree_core.studies.criteria import SILHOUETTE_ITEMS
from clustagree_core.studies.trials import FOLDS, Trials

MISCLASSIFIED = ".misclassified"  # ends the name of a column that compares with known classes
# Scores this close to the best count as equally good.
TIES = {"silhouette": 0.01, "stability": 0.05}
SHARP_STEP = 0.1  # a rise in the gap this large marks a clear K, even before a plateau
SLIGHT_FALL = 0.05  # in the figure of merit, as a share of its largest
DECLINED = "The data does not single out a number of clusters."

Advice = tuple[int | None, tuple[str, ...]]  # the K suggested, if any, and what to say


def favoured(table: pd.DataFrame, setting: str) -> dict[str, list[float]]:
    """For each criterion but the gap and modularity, the values that it points to."""
    curves = table.set_index(setting)
    found = {
        name: curves.index[curves[name] >= curves[name].max() - tie].tolist()
        for name, tie in TIES.items()
    }
    merit = curves["figure_of_merit"].dropna()
    if setting == "k":  # more clusters rarely predict worse, so ask where they stop helping
        falls = -merit.diff()
        low = merit.index[falls > SLIGHT_FALL * falls.max()][-1:]
        low = low.intersection(merit.index[: 3 * len(merit) // 4])
    else:
        low = merit.index[merit <= merit.min() + SLIGHT_FALL * (merit.max() - merit.min())]
    found["figure_of_merit"] = low.tolist()
    return {name: values for name, values in found.items() if values}


def is_clear(table: pd.DataFrame, near_peak: Sequence[float], study: Study) -> bool:
    """Whether the gap has a narrow peak or a sharp elbow, or gives K = 1 for unstructured data."""
    k, gap = near_peak[0], table.set_index("k")["gap"].dropna()
    if k - 1 not in gap.index or k == gap.index[-1]:
        return k == 1 and not study.structure.present
    narrow = near_peak[-1] != gap.index[-1] and 2 * len(near_peak) <= len(gap)
    return narrow or bool(gap[k] - gap[k - 1] >= SHARP_STEP)


def settled_by_others(table: pd.DataFrame, near_peak: Sequence[float], study: Study) -> int | None:
    """Where the gap finds clusters but no clear number, the K that the other three all favour."""
    others = favoured(table, "k")
    if min(near_peak, default=1) == 1 or is_clear(table, near_peak, study) or len(others) < 3:
        return None
    shared = set.intersection(*map(set, others.values()))
    tried = set(table["k"])
    return next((int(k) for k in sorted(shared) if {k - 1, k + 1} <= tried), None)


def about_k(
    table: pd.DataFrame, near_peak: Sequence[float], communities: int | None, study: Study
) -> Advice:
    """Advice for genes. A weakly supported K is not named, since readers would adopt it."""
    others, items, refused = favoured(table, "k"), study.prepared.items, _refused(table, "k")
    if agreed := settled_by_others(table, near_peak, study):
        answer = f"The silhouette, stability and the figure of merit all suggest K = {agreed}."
        return agreed, (answer, "The gap statistic has no clear peak.", *refused)
    if communities:
        others["modularity"] = [communities]
    if not (near_peak and is_clear(table, near_peak, study)):
        why = (
            f"The gap statistic has no clear peak, so the {items} may shade into each other."
            if near_peak
            else "The method refuses the cluster-free data of the gap test."
        )
        return None, (DECLINED, why, *refused)
    if (k := int(near_peak[0])) == 1:
        why = "Splitting them gains no more than splitting evenly spread data."
        return 1, (f"The gap statistic finds no clusters among these {items}.", why, *refused)

    sentences = [f"The gap statistic suggests K = {k}."]
    if agreeing := [_name(name) for name, values in others.items() if k in values]:
        verb = "agrees" if len(agreeing) == 1 else "agree"
        sentences.append(f"{joined(agreeing).capitalize()} {verb}.")
    elsewhere = {name: values for name, values in others.items() if k not in values}
    lead = "Other criteria point" if len(elsewhere) > 1 else "One criterion points"
    return k, (*sentences, *_pointing(f"{lead} elsewhere: ", elsewhere, "k"), *refused)


def about_subtypes(table: pd.DataFrame, separations: Mapping[int, Separation]) -> Advice:
    """Advice for samples: the K with most clusters that pass the separation test, if none fail."""
    refused = _refused(table, "k")
    passing = {
        k: int(found.passing.sum())
        for k, found in separations.items()
        if NOT_SEPARATE not in found.words
    }
    most = max(passing.values(), default=0)
    if most < 2:
        if some := [k for k, found in separations.items() if len(found.groups) > 1]:
            why = f"There are signs of groups at {_values(some, 'k')}, but at no K do all pass."
            return None, (DECLINED, why, *refused)
        why = (
            "No K gives two clusters that can be told from cuts through one cloud. Groups of fewer "
            f"than {FEWEST_MEMBERS} samples are too small to judge."
        )
        return 1, ("No subtypes were found among these samples.", why, *refused)
    k = min(k for k, count in passing.items() if count == most)
    words = Counter(separations[k].words).most_common()
    told = [
        f"The separation test suggests K = {k}.",
        f"Its clusters: {joined([f'{count} {word}' for word, count in words])}.",
    ]
    if SEPARATE not in separations[k].words:
        told.append("Graded clusters may be no more than stretches of one gradient.")
    if coarser := [other for other, count in passing.items() if 1 < count < most and other < k]:
        told.append(f"Those at {_values(coarser, 'k')} pass too.")
    return k, (*told, *refused)


def about_setting(table: pd.DataFrame, setting: str, near_peak: Sequence[float]) -> tuple[str, ...]:
    found = ({"gap": list(near_peak)} if near_peak else {}) | favoured(table, setting)
    shared = [v for v in table[setting] if found and all(v in each for each in found.values())]
    answer = (
        f"The criteria agree on {_values(shared, setting)}."
        if shared
        else f"The criteria do not agree on one value of {setting}."
    )
    return (answer, *_pointing("Taken singly, ", found, setting), *_refused(table, setting))


def how_computed(study: Study, trials: Trials) -> tuple[str, ...]:
    prepared, own, used = study.prepared, study.reference_choice, len(trials.rows)
    (n_items, n_features), items = prepared.values.shape, prepared.items
    if own.method is not trials.choice.method:
        notes = [f"Computed with k-means, because {own.method.title} chooses its own K."]
    else:
        title, k = trials.choice.method.title, trials.choice.n_clusters(study.settings.k or 2)
        at = "" if trials.setting == "k" or own.chooses_k else f", at K = {k}"
        title = trials.choice.title if trials.setting == "k" else title
        notes = [f"Computed with your reference method, {title}{at}."]
    if used < n_items:
        notes.append(f"To save time, it used a random {used:,} of the {n_items:,} {items}.")
    if used > SILHOUETTE_ITEMS:
        notes.append(f"The silhouette is that of a random {SILHOUETTE_ITEMS:,} {items}.")
    if n_features > FOLDS:
        notes.append(f"The figure of merit leaves out one of {FOLDS} groups of values at a time.")
    return tuple(notes)


def _pointing(lead: str, favourites: dict[str, list[float]], setting: str) -> list[str]:
    parts = [f"{_name(name)} favours {_values(each, setting)}" for name, each in favourites.items()]
    return [f"{lead}{'; '.join(parts)}."] if parts else []


def _refused(table: pd.DataFrame, setting: str) -> list[str]:
    refused = table[table["note"] != ""]
    if refused.empty:
        return []
    values = _values(refused[setting].tolist(), setting)
    return [f"The method gave no result at {values}. {refused['note'].iloc[0]}"]


def _name(criterion: str) -> str:
    article = "" if criterion in ("stability", "modularity") else "the "
    return article + criterion.replace("_", " ")


def _values(values: Sequence[float], setting: str) -> str:
    whole_run = len(values) > 2 and bool((np.diff(values) == 1).all())
    texts = [f"{value:g}" for value in values]
    listed = f"{texts[0]} to {texts[-1]}" if whole_run else joined(texts, last="or")
    return f"{'K' if setting == 'k' else setting} = {listed}"
