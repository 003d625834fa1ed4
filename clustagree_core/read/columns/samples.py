"""The choice of sample columns. A column is a sample if it belongs to the family of samples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask, Texts
from clustagree_core._support.wording import listed, quoted, words_of
from clustagree_core.errors import InputError
from clustagree_core.read.columns.glance import Glance, evenly
from clustagree_core.read.columns.headings import in_families, named_as_statistics, stems
from clustagree_core.read.columns.measures import QUANTITY, intended, measures_among
from clustagree_core.read.design.design import CONTROL
from clustagree_core.read.names import match_names
from clustagree_core.read.table import Layout

_MOST_TRIED, _MOST_SUMMARIES = 60, 16
_ONE_SAMPLE = {  # its column of counts, and another that the program writes beside it
    "salmon": ("num reads", "tpm"),
    "kallisto": ("est counts", "tpm"),
    "RSEM": ("expected count", "tpm"),
    "STAR": ("unstranded", "stranded first"),
    "StringTie": ("tpm", "coverage"),
}


@dataclass(frozen=True)
class Choice:
    """Positions among the columns of numbers."""

    samples: list[int]
    unsure: list[int] = field(default_factory=list)  # among the samples
    measures: dict[str, list[int]] = field(default_factory=dict)
    measure: str = ""
    doubt: str = ""  # why the user must choose before any analysis

    def without(self, outsiders: list[int]) -> Self:
        samples, unsure = (
            [at for at in own if at not in outsiders] for own in (self.samples, self.unsure)
        )
        has_family = len(samples) - len(unsure) >= 3  # or else nothing is outside one
        return replace(self, samples=samples, unsure=unsure) if has_family else self


def choose_samples(
    file: str, names: Sequence[str], glance: Glance, layout: Layout, known: Sequence[str] = ()
) -> Choice:
    """`known` is the measure of each column, where a long table has shown them to be samples."""
    measure = layout.measure
    if found := one_sample_counts(names):
        return Choice(
            [found[1]],
            doubt=f"{file} is {found[0]}'s table for one sample: its columns are different "
            "measures of it. Give the files of all the samples together.",
        )
    if len(kinds := dict.fromkeys(known)) == 1 and (not measure or match_names([measure], kinds)):
        return Choice(list(range(len(names))))
    columns: Ints = np.flatnonzero(~named_as_statistics(names) & ~_limits(names, glance))
    measures: dict[str, Ints] = {kind: np.flatnonzero(np.array(known) == kind) for kind in kinds}
    measures = measures or measures_among(names, glance, columns)
    on_offer = {name: own.tolist() for name, own in measures.items()}
    if measure is not None and not (measure := match_names([measure], measures).get(measure)):
        has = f"Choose one of {listed(measures, most=20)}." if measures else "It has only one."
        raise InputError(f"{file} has no such measure. {has}")
    if measures and not (measure := measure or intended(measures, glance)):
        doubt = (
            f"{file} has numbers of different kinds for each sample: {listed(measures, most=12)}. "
            "Choose the measure (--measure)."
        )
        return Choice(sorted(chain(*on_offer.values())), measures=on_offer, doubt=doubt)
    if not len(columns := measures[measure] if measure else columns) or layout.keep_odd or known:
        return Choice(columns.tolist(), [], on_offer, measure or "")
    own_names = [names[column] for column in columns.tolist()]
    own_stems: Texts = np.array(stems(own_names), object)
    glance = Glance(glance.values[:, columns])
    kept, unsure = _family(own_names, own_stems, glance)
    doubt = "" if measure else _rivals(file, own_names, own_stems, kept, glance)
    return Choice(columns[kept].tolist(), columns[unsure].tolist(), on_offer, measure or "", doubt)


def one_sample_counts(names: Sequence[str]) -> tuple[str, int] | None:
    """For a quantifier's file on one sample: the program, and its column of counts."""
    columns = {words_of(name): j for j, name in enumerate(names[:20])}
    written = ((p, counts) for p, (counts, other) in _ONE_SAMPLE.items() if other in columns)
    return next(((p, columns[counts]) for p, counts in written if counts in columns), None)


def _limits(names: Sequence[str], glance: Glance) -> Mask:
    """Pairs such as `FPKM_lo` and `FPKM_hi`, between which their neighbour always lies."""
    found, words = np.zeros(len(names), bool), [words_of(name).split() for name in names]
    for at in range(len(names) - 2):
        for own, low, high in ((at, at + 1, at + 2), (at + 1, at, at + 2)):
            paired = len(words[own]) < len(words[low]) == len(words[high])
            if paired and sum(map(str.__ne__, words[low], words[high], strict=True)) == 1:
                found[[low, high]] |= glance.lies_between(own, low, high)
    return found


def _family(names: Sequence[str], own_stems: Texts, glance: Glance) -> tuple[Mask, Mask]:
    """The samples, and those of them for which the evidence is mixed."""
    counts = Counter(own_stems)
    numbered = np.array([counts[stem] > 1 for stem in own_stems])
    if not glance.is_evidence and numbered.any() and all(map(QUANTITY.search, own_stems[numbered])):
        quantities = np.array([bool(QUANTITY.search(stem)) for stem in own_stems])
        return quantities, quantities & ~numbered
    core = _largest_kind(glance, np.where(numbered, 2, 1) * np.where(glance.bounded, 0.2, 1))
    usual = glance.usual(core)
    likeness, usual_likeness = glance.likeness(core)
    unrelated = (likeness < 0.4 * usual_likeness) & (usual_likeness > 0.6) & (usual[3] <= 0.2)
    alien, odd = glance.of_another_kind(usual), glance.on_another_scale(usual) | unrelated

    related = likeness >= max(0.3, 0.7 * usual_likeness)
    alien &= odd | ~related | ~in_families(own_stems.tolist())  # it may only be rounded otherwise

    # A failed library stays with its numbered fellows, for the check of the samples to find.
    fitting = Counter(own_stems[~alien & ~odd])
    safe = numbered & np.array([fitting[stem] > 0 for stem in own_stems])
    kin = safe.copy()
    kin[~alien] |= in_families(own_stems[~alien].tolist())
    plain = kin & (safe | ~odd)
    patterned = plain.sum() >= max(3, (~alien & ~odd).sum() / 2)
    sure = plain if patterned else safe | (~alien & ~odd)
    if (
        sure & (glance.traits[:, 2] > glance.traits[:, 0])
    ).sum() < 2 and alien.any():  # no family, and so no outsiders
        kept = sure | ~glance.bounded | ~sure.any()
        return kept, kept & ~sure
    if not sure.any():
        return ~sure, odd
    before_last = np.arange(len(names)) < np.flatnonzero(sure)[-1]
    inside = before_last & (np.arange(len(names)) > sure.argmax())
    placed = np.where(odd | ~patterned, inside & (kin | ~patterned), before_last)
    kept = sure | (~alien & (related | placed | (kin & ~unrelated)))
    tried = np.flatnonzero(kept & ~safe)
    for column in tried[np.argsort(~kin[tried], kind="stable")][-_MOST_SUMMARIES:]:
        kept[column] = not glance.is_summary(column, np.flatnonzero(sure & kept))
    control = np.array([bool(CONTROL.fullmatch(name)) for name in names]) & ~odd
    return kept, kept & ~sure & ~control


def _largest_kind(glance: Glance, weights: Floats) -> Ints:
    """The columns that resemble one of them, for the one that has most."""
    kinds = (
        ~glance.of_another_kind(traits) & ~glance.on_another_scale(traits)
        for traits in glance.traits[evenly(np.arange(len(weights)), _MOST_TRIED)]
        if traits[2] > traits[0]
    )
    return np.flatnonzero(max(kinds, key=lambda kind: weights[kind].sum(), default=weights > 0))


def _rivals(file: str, names: Sequence[str], own_stems: Texts, kept: Mask, glance: Glance) -> str:
    """A message if another family of columns has as good a claim to be the samples."""
    others = Counter(own_stems[~kept & ~glance.bounded]).most_common(1)
    if not others or others[0][1] < max(2, int(kept.sum())):
        return ""
    ours, rival = names[int(kept.argmax())], names[own_stems.tolist().index(others[0][0])]
    return (
        f"{file} has columns of numbers of different kinds, such as {quoted(ours)} "
        f"and {quoted(rival)}. Choose the sample columns (--columns)."
    )
