"""Cross-validating each cluster's top functions on held-out genes of known function."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Floats, Ints, Mask
from clustagree_core.interpret.enrichment.catalogue import Catalogue
from clustagree_core.interpret.enrichment.overlaps import significant_overlaps
from clustagree_core.interpret.enrichment.set_kinds import FUNCTION

MOST_SUGGESTED = 3
FOLDS = 10
FEWEST_HIDDEN = 10
LOWEST_HIT_RATE = 0.5
LUCK = 0.05  # significance level of the binomial tests on a hit rate
# How far a function gets through the checks, which are made in this order.
NOT_ENRICHED, TOO_FEW, MOSTLY_WRONG, BORDERLINE, LIKE_CHANCE, PASSED = range(6)
_STREAM = 14


def leading_functions(significant: pd.DataFrame) -> pd.DataFrame:
    functions = significant[significant["kind"] == FUNCTION]
    return functions.groupby("cluster").head(MOST_SUGGESTED)


def draw_folds(known: Mask, seed: int) -> Ints:
    """The fold in which each gene is hidden, or -1."""
    folds = np.full(len(known), -1)
    folds[known] = np.random.default_rng([seed, _STREAM]).permutation(known.sum()) % FOLDS
    return folds


def check_functions(
    leading: pd.DataFrame,
    catalogue: Catalogue,
    *,
    tested: Mapping[int, Mask],
    core: Mapping[int, Mask],
    background: Mask,
    seed: int,
) -> pd.DataFrame:
    """Adds to each row its `hits` among `hidden_genes`, the two rates and the `outcome`.

    A row is tried on a fold's core genes only if it also leads its cluster without that fold.
    """
    known = catalogue.has_function & background
    folds = draw_folds(known, seed)
    row_of = {pair: row for row, pair in enumerate(_pairs(leading))}
    members = catalogue.members[:, leading.index].T.toarray()
    hits, tried = np.zeros((2, len(leading)), int)
    for fold in range(FOLDS if row_of else 0):
        hidden = folds == fold
        chosen = leading_functions(significant_overlaps(catalogue, tested, background & ~hidden))
        for cluster, at in row_of.keys() & _pairs(chosen):
            row = row_of[cluster, at]
            right = members[row, hidden & core[cluster]]
            hits[row] += right.sum()
            tried[row] += len(right)
    chance = members[:, known].sum(axis=1) / known.sum()
    return leading.assign(
        hit_rate=hits / np.maximum(tried, 1),
        hits=hits,
        hidden_genes=tried,
        chance_rate=chance,
        outcome=outcomes(hits, tried, chance),
    )


def outcomes(hits: Ints, tried: Ints, chance: Floats) -> Ints:
    from scipy.stats import binom

    failures = {
        TOO_FEW: tried < FEWEST_HIDDEN,
        MOSTLY_WRONG: hits < LOWEST_HIT_RATE * tried,
        # With many functions tested, some pass the lowest hit rate by chance.
        BORDERLINE: binom.sf(hits - 1, tried, LOWEST_HIT_RATE) > LUCK,
        # A set that holds most known genes is mostly right for any cluster.
        LIKE_CHANCE: binom.sf(hits - 1, tried, chance) > LUCK,
    }
    return np.select(list(failures.values()), list(failures), PASSED)


def _pairs(overlaps: pd.DataFrame) -> list[tuple[int, int]]:
    return list(zip(overlaps["cluster"], overlaps.index, strict=True))
