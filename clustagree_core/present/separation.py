"""Sentences on whether the data has structure, and which clusters are separate."""

from collections.abc import Sequence

from clustagree_core._support.rounding import rounded
from clustagree_core._support.wording import joined
from clustagree_core.judge.separation import (
    FEWEST_MEMBERS,
    GRADED,
    NOT_SEPARATE,
    SEPARATE,
    TOO_SMALL,
)
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.prepare.magnitude import stray_value
from clustagree_core.prepare.standardize import MIN_FEATURES

FEW_ITEMS = 20
MOST_GROUPS_NAMED = 4
MEANINGS = {
    SEPARATE: "a group of its own: tighter than one cloud or a gradient would give",
    GRADED: "more than a bell-shaped cloud, but perhaps only a gradient or a long tail: the ends "
    "differ, and the border may be arbitrary",
    NOT_SEPARATE: "not shown to be a group: it may be one side of a cut through a cloud",
    TOO_SMALL: f"fewer than {FEWEST_MEMBERS} members, too few to judge",
}


def has_groups(analysis: Analysis) -> bool:
    return len(analysis.separation.groups) > 1


def separation_sentence(analysis: Analysis) -> str:
    words, groups = analysis.separation.words, analysis.separation.groups
    items = analysis.prepared.items
    kind = "subtypes" if items == "samples" else "separate groups"
    if not analysis.structure.present:
        return f"No {kind} were found. {structure_sentence(analysis)}"
    if not has_groups(analysis):
        if words.count(NOT_SEPARATE) > 1:
            why = f"these clusters cannot be told from cuts through one cloud of {items}"
        else:
            why = f"{'only one' if groups else 'no'} cluster has {FEWEST_MEMBERS} {items} or more"
        return f"No {kind} were found at K = {len(words)}: {why}. Choose K tries other numbers."

    told = []
    if clouds := [group for group in groups if len(group) > 1]:
        told.append(f"The {len(words)} clusters form only {len(groups)} groups.")
        told += [f"{_are(analysis, group)} one cloud." for group in clouds[:MOST_GROUPS_NAMED]]
    for word, meaning in {
        SEPARATE: "",
        GRADED: ": the ends differ, but this may be one gradient with arbitrary borders",
        TOO_SMALL: " to judge",
    }.items():
        if clusters := [cluster for cluster, own in enumerate(words) if own == word]:
            told.append(f"{_are(analysis, clusters)} {word}{meaning}.")
    return " ".join(told)


def structure_sentence(analysis: Analysis) -> str:
    structure, items = analysis.structure, analysis.prepared.items
    [ratio] = rounded(structure.ratio, like=".2f", limits=[1])
    figures = (
        f"{items} are {ratio} times as far from their neighbours as in shuffled data "
        f"(p = {structure.p_value:.2g})"
    )
    if structure.present:
        return f"The data has structure: {figures}."
    return f"The data shows no structure: {figures}. {_why_no_structure(analysis)}"


def _why_no_structure(analysis: Analysis) -> str:
    prepared, items = analysis.prepared, analysis.prepared.items
    (n_items, n_features), distinct = prepared.values.shape, prepared.n_distinct
    if not prepared.standardized and (
        stray := stray_value(prepared.values, prepared.ids, prepared.features.names)
    ):
        return stray
    if distinct <= n_items / 2:
        return (
            f"The {n_items:,} {items} have only {distinct:,} distinct profiles, and copies of one "
            "count once. Check the table for repeated rows."
        )
    if distinct < FEW_ITEMS:
        return f"With only {distinct} {items}, even real clusters often cannot be told from noise."
    if prepared.standardized and n_features == MIN_FEATURES:
        return "Three standardised values hold little shape. Try without standardising."
    return (
        "Their differences cannot be told from noise. Any method will cut them into clusters, but "
        "those mean nothing. Keep only the genes that change, or check how the file was read."
    )


def _are(analysis: Analysis, clusters: Sequence[int]) -> str:
    if len(clusters) == len(analysis.separation.words):
        return "Both clusters are" if len(clusters) == 2 else f"All {len(clusters)} clusters are"
    names = joined([analysis.reference.name_of(cluster) for cluster in clusters])
    return f"Clusters {names} are" if len(clusters) > 1 else f"Cluster {names} is"
