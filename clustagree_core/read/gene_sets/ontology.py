"""The Gene Ontology's own files: GAF for the genes, and OBO for the terms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from clustagree_core.errors import InputError
from clustagree_core.read.gene_sets.annotations import Annotations

_GAF_COLUMNS = 15  # the last two of its 17 are optional
_TERM_LINE = re.compile(r"(id|alt_id|is_a|relationship: part_of):? +(\S+)")


@dataclass
class Ontology:
    names: dict[str, str] = field(default_factory=dict)
    parents: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    merged_into: dict[str, str] = field(default_factory=dict)

    def lineage(self, term: str) -> list[str]:
        """The term by its present id, and all above it."""
        found = [self.merged_into.get(term, term)]
        for lower in found:
            found += (p for p in self.parents.get(lower, ()) if p not in found)
        return found

    def read(self, lines: Iterable[str]) -> None:
        """Add the terms of an OBO file."""
        term, in_term = "", False
        for line in map(str.strip, lines):
            if line.startswith("["):
                term, in_term = "", line == "[Term]"
            elif term and line.startswith("name:"):
                self.names[term] = re.sub(r"\\(.)", r"\1", line.removeprefix("name:").strip())
            elif in_term and (found := _TERM_LINE.match(line)):
                tag, value = found.groups()
                if tag == "id":
                    term = value
                elif tag == "alt_id":
                    self.merged_into[value] = term
                else:
                    self.parents[term].append(value)


def is_obo(head: Sequence[str]) -> bool:
    return any(line.startswith("format-version:") or line.strip() == "[Term]" for line in head)


def is_gaf(head: Sequence[str]) -> bool:
    """By its first line or, when the comments were cut off, by a term and its aspect."""
    rows = (line.split("\t", _GAF_COLUMNS) for line in head)
    return any(
        row[0].startswith("!gaf-version")
        or (len(row) >= _GAF_COLUMNS and ":" in row[4] and row[8] in ("P", "F", "C"))
        for row in rows
    )


def read_gaf(file: str, lines: Iterable[str]) -> Annotations:
    """A gene goes by its symbol, which its several proteins share."""
    found = Annotations("GAF")
    for number, line in enumerate(lines, start=1):
        if line.startswith("!") or not line.strip():
            continue
        if len(row := line.split("\t")) < _GAF_COLUMNS:
            raise InputError(
                f"{file}, line {number} has {len(row)} of a GAF file's {_GAF_COLUMNS} or more "
                "columns. Download or copy the file again."
            )
        _, id_, symbol, qualifier, term = row[:5]
        gene = symbol or id_
        found.add(term, [gene], qualifier)
        found.ids.add((id_, gene))
        found.synonyms.update((synonym, gene) for synonym in row[10].split("|"))
    return found
