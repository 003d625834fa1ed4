"""How clusters of samples relate to the columns of the sample sheet."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Ints
from clustagree_core._support.cache import memoised
from clustagree_core.agreement.counts import contingencies
from clustagree_core.judge.thresholds import p_value
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.read.design.blocks import is_batch
from clustagree_core.read.grids.cells import is_word

SHUFFLES, MOST_SHUFFLED_LABELS = 1999, 4_000_000
MOST_LEVELS, MOST_NUMBERS = 200, 12
STRONG, ALPHA = 0.3, 0.01


class Association(NamedTuple):
    strength: float  # Cramér's V: 0 for none, 1 where one tells the other
    p_value: float  # by shuffling

    @property
    def is_clear(self) -> bool:
        return self.p_value <= ALPHA and self.strength >= STRONG


def associate(first: Ints, second: Ints, seed: int) -> Association:
    """On the items that both label."""
    known = (first >= 0) & (second >= 0)
    first, second = (np.unique(x[known], return_inverse=True)[1] for x in (first, second))
    if not (first.any() and second.any()):
        return Association(0.0, 1.0)
    count = int(np.clip(MOST_SHUFFLED_LABELS // len(first), 199, SHUFFLES))
    shuffled = np.random.default_rng([seed, 15]).permuted(np.tile(second, (count, 1)), axis=1)
    tables = contingencies(first, np.vstack([second, shuffled])).astype(float)
    shares = (tables**2 / np.outer(np.bincount(first), np.bincount(second))).sum(axis=(1, 2)) - 1
    strength = np.sqrt(max(shares[0], 0) / min(first.max(), second.max()))
    return Association(
        float(strength), p_value(int((shares[1:] >= shares[0] - 1e-12).sum()), count)
    )


def _classes(name: str, cells: pd.Series) -> Ints:
    """A measurement, such as age, is taken in quartiles. Batches are often just numbered."""
    numbers = pd.to_numeric(cells, errors="coerce")
    if numbers.nunique() > MOST_NUMBERS and not (is_batch(name) or cells.map(is_word).any()):
        return np.asarray(pd.factorize(pd.qcut(numbers, 4, labels=False, duplicates="drop"))[0])
    return np.asarray(pd.factorize(cells.mask(cells == ""))[0])


@memoised
def sheet_columns(analysis: Analysis) -> dict[str, Ints]:
    """Those that sort the analysed samples into classes; -1 for a blank."""
    if analysis.prepared.items != "samples":
        return {}
    most = min(analysis.n_items / 2, MOST_LEVELS)
    coded = {str(name): _classes(str(name), cells) for name, cells in analysis.annotations.items()}
    # Of columns that say the same, the first; but a batch is never hidden behind another.
    distinct = {(codes.tobytes(), is_batch(name)): name for name, codes in reversed(coded.items())}
    return {
        name: codes
        for name, codes in coded.items()
        if 1 < codes.max() + 1 <= most and name in distinct.values()
    }


@memoised
def associations(analysis: Analysis) -> dict[str, Association]:
    """Of the clusters with each column, the strongest first."""
    labels, seed = analysis.reference.labels, analysis.settings.seed
    found = {
        name: associate(labels, codes, seed) for name, codes in sheet_columns(analysis).items()
    }
    return dict(sorted(found.items(), key=lambda pair: -pair[1].strength))


def batches_followed(analysis: Analysis) -> list[str]:
    asked = analysis.inputs.block
    clear = (name for name, found in associations(analysis).items() if found.is_clear)
    return [name for name in clear if is_batch(name) or name in asked]


def confounded_with(analysis: Analysis, batch: str) -> dict[str, Association]:
    """The columns of biology that go with a batch column."""
    columns, seed = sheet_columns(analysis), analysis.settings.seed
    others = (name for name in columns if not is_batch(name) and name != batch)
    found = {name: associate(columns[batch], columns[name], seed) for name in others}
    return {name: each for name, each in found.items() if each.is_clear}
