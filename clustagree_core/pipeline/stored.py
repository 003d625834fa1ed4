"""What a saved analysis keeps: results that are slow, or that a later release might not repeat."""

from dataclasses import dataclass

from clustagree_core._support.arrays import Ints
from clustagree_core.errors import InputError
from clustagree_core.judge.separation import Separation
from clustagree_core.judge.structure import Structure
from clustagree_core.prepare.prepared import Prepared


@dataclass(frozen=True, eq=False)
class Stored:
    prepared: Prepared
    clusterings: dict[str, Ints | InputError]  # by method, as `Settings.options` writes it
    structure: Structure
    separation: Separation | None
    runs: Ints
    sigma: float | None  # the estimate that the runs were made with
