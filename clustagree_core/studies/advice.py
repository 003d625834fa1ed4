"""What a sweep's curves say, in plain sentences."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from clustagree_core.analysis import Study
from clustagree_core.studies.criteria import SILHOUETTE_ITEMS
from clustagree_core.studies.trials import FOLDS, Trials

MISCLASSIFIED = ".misclassified"  # ends the name of a column that compares with known classes
# Scores this close to the best count as equally good.
TIES = {"silhouette": 0.01, "stability": 0.02}


def favoured(table: pd.DataFrame, setting: str) -> dict[str, list[float]]:
    """For each criterion but the gap and modularity, the values that it points to."""
    curves = table.set_index(setting)
    found = {
        name: curves.index[curves[name] >= curves[name].max() - tie].tolist()
        for name, tie in TIES.items()
    }
    merit = curves["figure_of_merit"].dropna()
    if len(merit) > 2:
        found["figure_of_merit"] = [_bend(merit) if setting == "k" else merit.idxmin()]
    return {name: values for name, values in found.items() if values}


def about_k(
    table: pd.DataFrame, near_peak: Sequence[float], communities: int | None, items: str
) -> tuple[str, ...]:
    others = favoured(table, "k")
    if communities:
        others["modularity"] = [communities]
    if not near_peak:
        answer = "There is no suggestion: the method refuses the cluster-free data of the gap test."
        return (answer, *_pointing("Of the other criteria, ", others, "k"), *_refused(table, "k"))
    k, scored = near_peak[0], table.dropna(subset="gap")["k"].tolist()
    if k == 1:
        sentences = [
            f"The gap statistic finds no clusters: these {items} fall into groups no more than "
            "evenly spread data does.",
            *_pointing("Asked for clusters all the same, ", others, "k"),
        ]
        return (*sentences, *_refused(table, "k"))

    if near_peak[-1] == scored[-1]:
        course = "is still rising at" if k == scored[-1] else "is as high at the last value tried,"
        sentences = [
            f"The gap statistic suggests K = {k}, but it has no clear peak.",
            f"It {course} K = {scored[-1]}: try larger values, and if it keeps rising, the {items} "
            "shade into each other and K is a matter of how much detail you want.",
        ]
    elif k - 1 not in scored:
        sentences = [f"The gap statistic suggests K = {k}, but K = {k - 1} was not scored."]
    else:
        sentences = [f"The gap statistic suggests K = {k}."]
        if rivals := near_peak[1:]:
            sentences.append(f"It is about as high at {_values(rivals, 'k')}.")
    if agreeing := [_name(name) for name, values in others.items() if k in values]:
        verb = "agrees" if len(agreeing) == 1 else "agree"
        sentences.append(f"{_listed(agreeing).capitalize()} {verb}.")
    elsewhere = {name: values for name, values in others.items() if k not in values}
    lead = "Other criteria point" if len(elsewhere) > 1 else "One criterion points"
    return (*sentences, *_pointing(f"{lead} elsewhere: ", elsewhere, "k"), *_refused(table, "k"))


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
        title, k = trials.choice.method.title, trials.choice.n_clusters(study.settings.k)
        at = "" if trials.setting == "k" or own.method.chooses_k else f", at K = {k}"
        title = trials.choice.title if trials.setting == "k" else title
        notes = [f"Computed with your reference method, {title}{at}."]
    if used < n_items:
        notes.append(f"To save time, it used a random {used:,} of the {n_items:,} {items}.")
    if used > SILHOUETTE_ITEMS:
        notes.append(f"The silhouette is that of a random {SILHOUETTE_ITEMS:,} {items}.")
    if n_features > FOLDS:
        notes.append(f"The figure of merit leaves out one of {FOLDS} groups of values at a time.")
    return tuple(notes)


def _bend(curve: pd.Series) -> float:
    """Where a falling curve lies farthest below the straight line between its ends."""
    x, y = curve.index.to_numpy(), curve.to_numpy()
    return curve.index.tolist()[1:-1][np.argmax((np.interp(x, x[[0, -1]], y[[0, -1]]) - y)[1:-1])]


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
    listed = f"{texts[0]} to {texts[-1]}" if whole_run else _listed(texts, "or")
    return f"{'K' if setting == 'k' else setting} = {listed}"


def _listed(texts: Iterable[str], last: str = "and") -> str:
    *most, final = texts
    return f"{', '.join(most)} {last} {final}" if most else final
