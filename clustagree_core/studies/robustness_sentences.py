"""What the tables of all pairs and of noise levels say. A close call settles nothing."""

from collections.abc import Sequence
from itertools import combinations

import pandas as pd

from clustagree_core._support.wording import joined
from clustagree_core.judge.verdict import AGREE

CLOSE_CALL = "too close to call"


def equivalent_groups(table: pd.DataFrame) -> list[list[str]]:
    """The largest sets of methods that all clearly agree, whichever of them is the reference."""
    import igraph

    methods, settled = list(dict.fromkeys(table["reference"])), _settled(table)
    accepts = _pairs(settled[settled["verdict"] == AGREE])
    mutual = [
        (i, j)
        for (i, a), (j, b) in combinations(enumerate(methods), 2)
        if {(a, b), (b, a)} <= accepts
    ]
    cliques = sorted(map(sorted, igraph.Graph(len(methods), mutual).maximal_cliques()))
    return [[methods[at] for at in clique] for clique in sorted(cliques, key=len, reverse=True)]


def pair_sentences(table: pd.DataFrame, methods: Sequence[str]) -> list[str]:
    """`methods` are the titles of all of them, whether or not they were the reference."""
    sentences = [
        f"{joined(group)} form one equivalent group: they agree whichever is the reference."
        for group in equivalent_groups(table)
        if len(group) > 1
    ]
    if alone := _standing_alone(table, methods):
        verb = "stands" if len(alone) == 1 else "each stand"
        sentences.append(f"{joined(alone)} {verb} alone: no other method agrees both ways round.")
    sentences += _turning_sentences(table)
    close = table[table["close_call"].astype(bool)]
    if pairs := [f"{row.compared} against {row.reference}" for row in close.itertuples()]:
        sentences.append(f"{CLOSE_CALL.capitalize()} without more runs: {joined(pairs)}.")
    return sentences


def untried_sentence(titles: Sequence[str]) -> str:
    was, it = ("was", "it agrees") if len(titles) == 1 else ("were", "they agree")
    return (
        f"{joined(titles)} {was} not tried as the reference, so whether {it} both ways round is "
        "not known."
    )


def noise_sentence(title: str, rows: pd.DataFrame, centre: str) -> str:
    """`centre` names the noise level that the factors multiply."""
    outcomes = rows["verdict"].map("'{}'".format).mask(rows["close_call"], CLOSE_CALL)
    if outcomes.nunique() == 1:
        return f"{title}: {outcomes.iloc[0]} at every level from half to twice {centre}."
    spans = [
        f"{outcome} at {joined([f'{factor:g}' for factor in own['factor']])}"
        for outcome, own in rows.groupby(outcomes, sort=False)
    ]
    turns = " depends on the noise level" * (_settled(rows)["verdict"].nunique() > 1)
    return f"{title}{turns}: {'; '.join(spans)} times {centre}."


def runs_sentence(table: pd.DataFrame) -> str:
    """Only the user's own analysis can have another number of runs than the rest."""
    own, others = (table["runs"][table["own"] == is_own] for is_own in (True, False))
    if table["runs"].nunique() == 1:
        return f"Each verdict rests on {table['runs'].iloc[0]:,} runs."
    return (
        f"The verdicts of your own analysis rest on its {own.iloc[0]:,} runs, and the others on "
        f"{others.iloc[0]:,}."
    )


def _standing_alone(table: pd.DataFrame, methods: Sequence[str]) -> list[str]:
    """Those that were tried both ways round with every other, and clearly failed one way."""
    settled, tried = _settled(table), _pairs(table)
    rejects = _pairs(settled[settled["verdict"] != AGREE])
    judged = {title for pair in tried for title in pair} & set(methods)

    def are_apart(a: str, b: str) -> bool:
        return {(a, b), (b, a)} <= tried and not rejects.isdisjoint({(a, b), (b, a)})

    return [
        method
        for method in dict.fromkeys(table["reference"])
        if (others := judged - {method}) and all(are_apart(method, other) for other in others)
    ]


def _turning_sentences(table: pd.DataFrame) -> list[str]:
    """For clusterings that are never the reference, such as known classes."""
    sentences = []
    outside = _settled(table[~table["compared"].isin(table["reference"])])
    for title, rows in outside.groupby("compared", sort=False):
        if rows["verdict"].nunique() > 1:
            spans = [
                f"'{word}' against {joined(own['reference'].tolist())}"
                for word, own in rows.groupby("verdict", sort=False)
            ]
            sentences.append(f"{title} depends on the reference: {'; '.join(spans)}.")
    return sentences


def _settled(table: pd.DataFrame) -> pd.DataFrame:
    return table[~table["close_call"].astype(bool)]


def _pairs(table: pd.DataFrame) -> set[tuple[str, str]]:
    return set(zip(table["reference"], table["compared"], strict=True))
