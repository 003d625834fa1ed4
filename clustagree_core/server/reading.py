"""One try at reading a file, kept so that the user can correct it."""

from dataclasses import dataclass
from functools import cached_property

from clustagree_core.read.grids.source import Source
from clustagree_core.read.outline import Outline, outline_of
from clustagree_core.read.table import Layout, Table


@dataclass(frozen=True, eq=False)
class Attempt:
    source: Source
    layout: Layout
    table: Table | None = None
    refusal: str = ""

    @cached_property
    def outline(self) -> Outline | None:
        return outline_of(self.source, self.layout, self.table)
