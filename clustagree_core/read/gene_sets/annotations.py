"""What one file says about genes and sets, whatever its format."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

ACCESSION = re.compile(r"[A-Za-z][\w-]*?[:_.-]?\d+")  # GO:0006281, R-HSA-73894, hsa03410


@dataclass
class Annotations:
    format: str
    # The inner dictionaries are sets that keep their order.
    members: defaultdict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    titles: dict[str, str] = field(default_factory=dict)  # what else a set is called
    # Pairs of another name and its gene. A synonym gives way to an id.
    ids: set[tuple[str, str]] = field(default_factory=set)
    synonyms: set[tuple[str, str]] = field(default_factory=set)
    n_negated: int = 0

    def add(self, name: str, genes: Iterable[str], qualifier: str = "") -> None:
        if qualifier.upper().startswith("NOT") or "|NOT" in qualifier:
            self.n_negated += 1
        elif name and (members := dict.fromkeys(filter(None, genes))):
            self.members[name].update(members)
