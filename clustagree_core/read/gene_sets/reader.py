"""One or more files -> `GeneSets`. A format is told by its contents."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from clustagree_core._support.wording import counted, joined
from clustagree_core.errors import InputError
from clustagree_core.read.formats.gene_lists import fullest_grid
from clustagree_core.read.gene_sets import gmt
from clustagree_core.read.gene_sets.annotations import ACCESSION, Annotations
from clustagree_core.read.gene_sets.ontology import Ontology, is_gaf, is_obo, read_gaf
from clustagree_core.read.gene_sets.pairs import read_pairs
from clustagree_core.read.grids.source import Source
from clustagree_core.read.grids.workbook import is_workbook

_HEAD_LINES = 200


@dataclass(frozen=True)
class GeneSets:
    members: Mapping[str, tuple[str, ...]]  # by the name that is shown
    aliases: Mapping[str, str] = field(default_factory=dict)  # a gene by each of its other names
    notes: tuple[str, ...] = ()


def read_gene_sets(*sources: Source) -> GeneSets:
    """Pool the files' sets. An OBO file among them adds names and parent terms."""
    ontology, files, notes, obo_files = Ontology(), list[Annotations](), [], []
    for source in map(Source.unpacked, sources):
        text = b"" if is_workbook(source) else source.utf8()
        if is_obo(list(islice(_lines(text), _HEAD_LINES))):
            ontology.read(_lines(text))
            obo_files.append(source.name)
        else:
            files.append(found := _read_file(source, text))
            notes.append(_read_note(source.name, found))
    if not files:
        raise InputError(
            f"{joined(obo_files)} names terms, but no genes. Give it together with the "
            "annotations, such as a GAF file."
        )
    aliases, members = _aliases(files), defaultdict[str, dict[str, None]](dict)
    for found in files:
        for term, genes in found.members.items():
            named = {aliases.get(gene, gene): None for gene in genes}
            for holder in ontology.lineage(term):
                members[holder].update(named)
    titles = {k: v for found in files for k, v in found.titles.items()} | ontology.names
    if obo_files:
        n_named = len(members.keys() & ontology.names.keys())
        notes.append(
            f"Took names and parent terms from {joined(obo_files)}, which has {n_named:,} of the "
            f"{counted(len(members), 'set')}."
        )
    elif not titles and any(term.startswith("GO:") for term in members):
        notes.append("For the terms' names and parent terms, give an OBO file with the gene sets.")
    shown = {_shown(term, titles.get(term, term)): tuple(genes) for term, genes in members.items()}
    return GeneSets(shown, aliases, tuple(notes))


def _lines(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8")


def _read_file(source: Source, text: bytes) -> Annotations:
    head = list(islice(_lines(text), _HEAD_LINES))
    rows = list(gmt.tab_rows(head))
    if is_gaf(head):
        found = read_gaf(source.name, _lines(text))
    elif gmt.is_gmx(source.name, rows):
        found = gmt.read_gmx(gmt.tab_rows(_lines(text)))
    elif gmt.is_gmt(source.name, rows):
        found = gmt.read_gmt(gmt.tab_rows(_lines(text)))
    else:
        found = read_pairs(fullest_grid(source))
    if not found.members:
        raise InputError(
            f"{source.name} has no gene sets. Give a GMT, GMX or GAF file, or a table with a "
            "column headed 'gene' and one headed 'set'."
        )
    return found


def _read_note(file: str, found: Annotations) -> str:
    skipped = f", skipping {counted(found.n_negated, 'line')} marked NOT" * bool(found.n_negated)
    return f"Read {counted(len(found.members), 'gene set')} from {file} as {found.format}{skipped}."


def _aliases(files: Sequence[Annotations]) -> dict[str, str]:
    """A name that several genes share, or that is another gene's own, stands for none."""
    ids = {pair for found in files for pair in found.ids}
    synonyms = {pair for found in files for pair in found.synonyms}
    taken, aliases = {"", *(gene for _, gene in ids)}, dict[str, str]()
    for pairs in (ids, synonyms):
        aliases |= _unambiguous(sorted(pair for pair in pairs if pair[0] not in taken and pair[1]))
        taken.update(name for name, _ in pairs)
    return aliases


def _unambiguous(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    claims = Counter(name for name, _ in pairs)
    return {name: gene for name, gene in pairs if claims[name] == 1}


def _shown(term: str, title: str) -> str:
    """
    >>> _shown("GO:0006281", "DNA repair"), _shown("DNA repair", "R-HSA-73894")
    ('DNA repair (GO:0006281)', 'DNA repair (R-HSA-73894)')
    """
    if title in term:
        return term
    if ACCESSION.fullmatch(term) or term.isdecimal():
        return title if f"({term})" in title else f"{title} ({term})"
    return f"{term} ({title})"
