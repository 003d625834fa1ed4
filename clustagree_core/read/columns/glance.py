"""A look at some rows of every column, which no bad cell can spoil."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from clustagree_core._support.arrays import Floats, Ints, Mask
from clustagree_core.read.grids.cells import NUMBER_WITH, as_floats, matches, stacked
from clustagree_core.read.grids.grid import Column

FEWEST_ROWS = 20  # with fewer, values are no evidence
LARGEST_LOG = 45
_MOST_ROWS, _MOST_CELLS, _STRETCHES = 400, 1_000_000, 25
_MOST_SLICES, _MOST_COMPARED = 4000, 40


@dataclass(frozen=True, eq=False)
class Glance:
    values: Floats  # rows x columns

    @classmethod
    def at(cls, columns: Sequence[Column]) -> Self:
        """Stretches from all over the table, which may be sorted."""
        n_rows, wanted = len(columns[0]), min(_MOST_ROWS, _MOST_CELLS // len(columns))
        if n_rows > max(wanted, FEWEST_ROWS):
            count = int(np.clip(_MOST_SLICES // len(columns), 1, _STRETCHES))
            length = max(wanted, FEWEST_ROWS) // count
            starts = np.linspace(0, n_rows - length, count).astype(int).tolist()
            columns = [
                pa.chunked_array([c for at in starts for c in column.slice(at, length).chunks])
                for column in columns
            ]
        cells = stacked(c if c.type == pa.string() else c.cast(pa.string()) for c in columns)
        with_point, with_comma = (matches(cells[::7], NUMBER_WITH[mark]).sum() for mark in ".,")
        numbers = as_floats(cells, "," if with_comma > with_point else ".")[0].to_numpy()
        return cls(np.where(np.isinf(numbers), np.nan, numbers).reshape(len(columns), -1).T)

    @property
    def is_evidence(self) -> bool:
        return len(self.values) >= FEWEST_ROWS

    @cached_property
    def traits(self) -> Floats:
        """Columns x (5th, 50th and 95th percentile, shares that are negative and fractions)."""
        ordered, counts = np.sort(self.values, axis=0), np.isfinite(self.values).sum(axis=0)
        ranks = np.outer([0.05, 0.5, 0.95], (counts - 1).clip(0)).round().astype(int)
        nonzero = np.maximum((np.abs(ordered) > 0).sum(axis=0), 1)
        negative = (ordered < 0).sum(axis=0) / nonzero
        fractions = (ordered > np.floor(ordered)).sum(axis=0) / nonzero
        percentiles = np.nan_to_num(np.take_along_axis(ordered, ranks, axis=0))
        return np.vstack([percentiles, negative, fractions]).T

    @cached_property
    def bounded(self) -> Mask:
        """Between 0 and 1, as p-values are."""
        return ~((self.values < 0) | (self.values > 1)).any(axis=0) & (self.traits[:, 4] > 0)

    def usual(self, columns: Ints) -> Floats:
        return np.asarray(np.median(self.traits[columns], axis=0))

    def of_another_kind(self, usual: Floats) -> Mask:
        """Than columns with the `usual` traits: no depth, loading or biology would explain it."""
        low, _, high, negative, fractions = self.traits.T
        usual_low, _, usual_high, usual_negative, usual_fractions = usual
        spread, usual_spread = high - low, usual_high - usual_low
        if not self.is_evidence or not usual_spread:
            return np.zeros(len(low), bool)
        other = (low > usual_high) | (high < usual_low) | (spread > 30 * usual_spread)
        other |= np.abs(fractions - usual_fractions) > 0.7
        other |= self.bounded & (usual_high > 3)
        if usual_negative > 0.2 and usual_high < LARGEST_LOG:  # log ratios
            other |= negative == 0
        else:
            other |= (spread < usual_spread / 100) | ((negative > 0.2) & (usual_negative == 0))
        baseline = (spread == 0) & np.isin(low, (0, 1))  # of ratios to the first time
        return other & ~baseline

    def on_another_scale(self, usual: Floats) -> Mask:
        """A sign, but no proof: a failed library or an extreme tissue could give it."""
        low, middle, high = self.traits.T[:3]
        spread, usual_spread = high - low, usual[2] - usual[0]
        if not self.is_evidence or not usual_spread:
            return np.zeros(len(low), bool)
        most = 3 if usual[2] < LARGEST_LOG else 10
        narrow = (spread < usual_spread / most) & (usual[3] <= 0.2) & (spread > 0)
        return np.asarray(
            (spread > most * usual_spread) | narrow | (np.abs(middle - usual[1]) > usual_spread)
        )

    def likeness(self, samples: Ints) -> tuple[Floats, float]:
        """Each column's highest rank correlation with one of the samples, and theirs as a rule."""
        if not self.is_evidence or len(samples) < 2:
            return np.zeros(self.values.shape[1]), 0.0
        ranks = pd.DataFrame(self.values).rank().to_numpy()
        ranks = np.nan_to_num(ranks - (np.isfinite(ranks).sum(axis=0) + 1) / 2)
        ranks /= np.maximum(np.linalg.norm(ranks, axis=0), 1e-9)
        some = evenly(samples, _MOST_COMPARED)
        correlations = ranks.T @ ranks[:, some]
        correlations[some, np.arange(len(some))] = 0
        best = correlations.max(axis=1)
        return best, float(np.median(best[samples]))

    def lies_between(self, column: int, low: int, high: int) -> bool:
        own, below, above = self.values[:, [column, low, high]].T
        rows = np.isfinite(own + below + above) & (above != 0)
        return bool(
            rows.sum() >= FEWEST_ROWS and ((below <= own) & (own <= above))[rows].mean() > 0.97
        )

    def is_summary(self, column: int, samples: Ints) -> bool:
        """Whether it is each row's median, extreme or spread, or a mean of some of the samples."""
        own, others = self.values[:, column], self.values[:, samples[samples != column]]
        rows = np.isfinite(others).all(axis=1) & (np.abs(own) > 0)
        own, others = own[rows], others[rows]
        if others.shape[1] < 2 or len(own) < max(
            FEWEST_ROWS, 2 * min(others.shape[1], _MOST_COMPARED)
        ):
            return False
        if not others.any() or (others == own[:, np.newaxis]).all(axis=0).any():  # or a copy
            return False
        summaries = np.median(others, 1), others.max(1), others.min(1), others.std(1, ddof=1)
        noise = np.median(others.std(axis=1))
        means = [others.mean(axis=1)]
        if others.shape[1] <= _MOST_COMPARED:
            gram = others.T @ others
            weights = np.linalg.solve(gram + 1e-12 * gram.max() * np.eye(len(gram)), own @ others)
            means += [others @ weights] if weights.min() > -0.05 * weights.max() else []
        return any(
            np.quantile(np.abs(own - each), 0.9) < 0.02 * noise for each in (*summaries, *means)
        )


def evenly(columns: Ints, most: int) -> Ints:
    return columns[:: -(-len(columns) // most)]
