"""Removing blocks, as far as they can be told from the groups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.wording import Caution, quoted
from clustagree_core.prepare.linear_model import extra_variances, fit_any, fit_factors, rank_of
from clustagree_core.read.design.blocks import Block, advice
from clustagree_core.read.design.design import Design

_GENES_TRIED, _FEWEST_TRIED, _LEFT_BY_A_BLOCK = 1000, 100, 0.75


@dataclass(eq=False)
class Blocking:
    """The factors of a design, each with a level for every sample."""

    groups: Ints
    crossed: list[Ints] = field(default_factory=list)  # blocks that no group difference resembles
    nested: list[Ints] = field(default_factory=list)  # others, such as mice that each give one day
    shared: list[Ints] = field(default_factory=list)  # what each of those has in common with groups
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, groups: Ints, blocks: Sequence[Block], columns: Sequence[int]) -> Self:
        blocking = cls(groups)
        for block in blocks:
            blocking._add(quoted(block.name), block.levels[list(columns)])
        return blocking

    @property
    def blocks(self) -> list[Ints]:
        return [*self.crossed, *self.nested]

    def adjusted(self, values: Floats) -> Floats:
        """Genes x samples without the blocks' effects. What they share with the groups stays."""
        if not self.blocks:
            return values
        effects = fit_factors(values, self.groups, *self.blocks).effects
        return values - fit_any(effects, [np.zeros_like(self.groups), *self.shared]).residuals

    def blinded(self) -> Self:
        """For clustering samples. Protecting their groups would write these into the values."""
        uneven = self.blocks and extra_variances(self.groups, *self.blocks).max() > 1e-9
        caution = Caution(
            "The conditions are unevenly spread over the blocks, so removing those also shrinks "
            "any real difference between the conditions."
        )
        notes = [*self.notes, *[caution] * bool(uneven)]
        return replace(self, groups=np.zeros_like(self.groups), notes=notes)

    def _add(self, name: str, levels: Ints) -> None:
        n_samples, known = len(levels), [np.zeros_like(levels), *self.blocks]
        new = rank_of(*known, levels) - rank_of(*known)
        if not new or len(np.unique(levels)) == n_samples:  # it groups nothing, or nothing more
            return
        rank = rank_of(self.groups, *known, levels)
        told_apart = rank - rank_of(self.groups, *known)
        if not told_apart or rank == n_samples:
            self.notes.append(
                Caution(
                    f"The block {name} cannot be told from the groups, so it was not removed. "
                    "Differences between the groups may be due to it."
                )
            )
        elif (shared := _linked(self.groups, levels)).any():
            self.nested.append(levels)
            self.shared.append(shared)
            self.notes.append(
                f"Removed the block {name} only as far as it can be told from the groups: they "
                f"fall into {shared.max() + 1} sets that share none of its levels, and the "
                "differences between those were kept."
            )
        else:
            self.crossed.append(levels)
            self.notes.append(f"Removed the block {name} ({len(np.unique(levels))} levels).")


def overlooked_blocks(values: Floats, blocking: Blocking, facts: pd.DataFrame) -> Iterator[str]:
    """Cautions about columns of the sheet that account for much of the replicates' spread."""
    values = values[np.isfinite(values).all(axis=1)]
    values, factors = (
        values[:: len(values) // _GENES_TRIED + 1],
        [blocking.groups, *blocking.blocks],
    )
    plain = fit_any(values, factors)
    for name, cells in facts.items() if len(values) >= _FEWEST_TRIED else ():
        levels = pd.factorize(cells)[0]
        if 3 * (levels.max() + 1) > 2 * len(levels):  # pairs, of which some may be incomplete
            continue
        fit = fit_any(values, [*factors, levels])
        if not 0 < fit.freedom[0] < plain.freedom[0]:
            continue
        left = np.median(fit.squares / np.maximum(plain.squares, 1e-300))
        if (left := left * plain.freedom[0] / fit.freedom[0]) < _LEFT_BY_A_BLOCK:
            yield Caution(
                f"{quoted(str(name))} accounts for about {1 - left:.0%} of the variance between "
                f"replicates, which hides real changes. {advice(str(name))}"
            )


def cohort_groups(design: Design) -> Ints:
    """For a cohort. Where most samples stand alone, the sheet has no groups to keep apart."""
    groups = design.group_of()
    return groups if 2 * (groups.max() + 1) <= len(groups) else np.zeros_like(groups)


def _linked(groups: Ints, levels: Ints) -> Ints:
    """For each sample, its set of groups that the block's levels link together."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ends = groups, levels + groups.max() + 1
    links = coo_array((np.ones(len(groups)), ends), shape=(ends[1].max() + 1,) * 2)
    return np.unique(connected_components(links, directed=False)[1][groups], return_inverse=True)[1]
