"""The matrix while it is being prepared, with an account of every row that leaves it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask, Texts
from clustagree_core._support.wording import counted
from clustagree_core.errors import InputError
from clustagree_core.prepare.scatter import Scatter
from clustagree_core.read.design.design import Design


@dataclass
class Draft:
    items: str  # what the rows are: "genes" or "samples"
    values: Floats
    design: Design  # of the columns
    kept: Ints  # each row's position among the input's
    notes: Texts  # for each row of the input
    steps: list[str]
    noise: Floats | None = None  # the standard deviation of each value, from replicates
    scatter: Scatter | None = None  # also only with replicates

    @classmethod
    def of(cls, items: str, values: Floats, design: Design, steps: list[str]) -> Self:
        count = len(values)
        return cls(items, values, design, np.arange(count), np.full(count, "", object), steps)

    def set_aside(self, rows: Mask, reason: str, remedy: str = "Check the table.") -> None:
        """`reason` completes "set aside:"; `remedy` is said when no row would be left."""
        if not rows.any():
            return
        left = int((~rows).sum())
        if left < 2:
            raise InputError(
                f"Only {left} of {len(rows):,} {self.items} would be left after setting aside "
                f"those with {reason}. {remedy}"
            )
        self.notes[self.kept[rows]] = reason
        self.values, self.kept = self.values[~rows], self.kept[~rows]
        if self.noise is not None:
            self.noise = self.noise[~rows]
        self.scatter = self.scatter and self.scatter.of_genes(~rows)
        lost = counted(int(rows.sum()), self.items.removesuffix("s"))
        self.steps.append(f"Set aside {lost} with {reason}: {left:,} left.")

    def take_columns(self, columns: list[int]) -> None:
        if columns != list(range(self.values.shape[1])):
            self.values, self.design = self.values[:, columns], self.design.take(columns)
            self.noise = None if self.noise is None else self.noise[:, columns]
            self.scatter = self.scatter and self.scatter.of_features(columns)

    def divide(self, scales: Floats) -> None:
        """Divide each row by its scale."""
        self.values = self.values / scales[:, np.newaxis]
        self.noise = None if self.noise is None else self.noise / scales[:, np.newaxis]
        self.scatter = self.scatter and self.scatter.divided(scales)
