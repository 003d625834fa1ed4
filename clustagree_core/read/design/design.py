"""The experiment behind the columns: conditions, times and replicates."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask

CONTROL = re.compile(r"wt|wild.?type|ctrl|ctl|control|mock|untreated|vehicle|dmso|normal", re.I)
_MOST_OF_ONE_SOURCE = 6


@dataclass(frozen=True)
class Sample:
    """One row of a sample sheet. Samples that share a condition and a time are replicates."""

    name: str
    condition: str
    time: float | None = None
    replicate: str = ""
    include: bool = True


@dataclass(frozen=True)
class Design:
    """A sample sheet, in column order. Also describes the features that are clustered."""

    samples: tuple[Sample, ...]
    time_unit: str = ""

    @classmethod
    def unordered(cls, names: list[str] | tuple[str, ...]) -> Design:
        return cls(tuple(Sample(name, name) for name in names))

    @cached_property
    def names(self) -> list[str]:
        return [sample.name for sample in self.samples]

    @cached_property
    def times(self) -> Floats:
        """NaN for a sample without one."""
        return np.array([sample.time for sample in self.samples], float)

    @cached_property
    def steps(self) -> Mask:
        """For each pair of neighbouring columns: is the second later in the same time course?"""
        conditions = np.array([sample.condition for sample in self.samples], object)
        steps: Mask = (conditions[1:] == conditions[:-1]) & (self.times[1:] > self.times[:-1])
        return steps

    @cached_property
    def ordered(self) -> bool:
        """Whether most columns lie on time courses."""
        on_course = np.append(self.steps, False) | np.insert(self.steps, 0, False)
        return bool(on_course.mean() > 0.5)

    def courses(self) -> list[slice]:
        """The stretches of columns that belong together: time courses, and single columns."""
        edges = [0, *(np.flatnonzero(~self.steps) + 1).tolist(), len(self.samples)]
        return [slice(start, stop) for start, stop in pairwise(edges)]

    def groups(self) -> list[list[int]]:
        """The columns of each set of replicates, in the order in which they are analysed.

        Time courses are sorted, controls first, so that the file's column order does not matter.
        """
        groups: dict[tuple[str, float | None], list[int]] = {}
        for column, sample in enumerate(self.samples):
            groups.setdefault((sample.condition, sample.time), []).append(column)
        keys = list(groups)
        if np.isfinite(self.times).any():
            keys.sort(key=lambda key: (not CONTROL.match(key[0]), _by_number(key[0]), key[1] or 0))
        return [groups[key] for key in keys]

    def group_of(self) -> Ints:
        """For each column, its place in `groups`."""
        places = np.empty(len(self.samples), int)
        for place, group in enumerate(self.groups()):
            places[group] = place
        return places

    def source_of(self) -> Ints:
        """As `group_of`, but a large group is a class, such as a diagnosis, of separate sources."""
        groups = self.group_of()
        large = np.bincount(groups)[groups] > _MOST_OF_ONE_SOURCE
        # Where most are in classes, the small groups are rare classes.
        return np.where(large | (large.mean() > 0.5), -1 - np.arange(len(groups)), groups)

    def included(self) -> list[int]:
        return [column for column, sample in enumerate(self.samples) if sample.include]

    def take(self, columns: list[int]) -> Design:
        return replace(self, samples=tuple(self.samples[column] for column in columns))

    def as_one_course(self) -> Design:
        """The columns as one series, in their present order."""
        return Design(tuple(Sample(name, "", float(i + 1)) for i, name in enumerate(self.names)))


def _by_number(name: str) -> tuple[list[float | str], str]:
    """Sorts `clone2` before `clone10`. The name itself keeps `clone02` and `clone2` apart."""
    parts = re.split(r"(\d+(?:\.\d+)?)", name)
    return [float(part) if at % 2 else part for at, part in enumerate(parts)], name
