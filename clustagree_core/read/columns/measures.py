"""Several families of columns over the same samples, such as counts and FPKM."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from clustagree_core._support.arrays import Ints
from clustagree_core._support.wording import words_of
from clustagree_core.read.columns.glance import Glance

PLAIN = "plain names"  # the family whose columns name no measure
_MOST_COLUMNS, _LONGEST = 10_000, 60
_MOST = 0.7  # of the samples must have a measure
_BOUNDARY = re.compile(r"[\W_]+")
_MEASURE = re.compile(
    r"counts?\b|intensit|abundance|quantity|peptides|coverage|\b(?:reads|tpm|fpkm|rpkm|cpm|ibaq"
    r"|(?:max ?)?lfq|area|height|length|ratio|bkg|raw|norm|normali[sz]ed|corrected|unique|vst|rlog"
    r"|log2|signal|detection|spectral?)\b"
)
QUANTITY = re.compile(r"intensit|abundance|quantity|lfq|\b(?:area|normali[sz]ed)\b")
# Unlike `raw` or `norm`, these are never part of a sample's name.
_ANCHOR = re.compile(
    r"(?i)intensit|abundance|quantity|peptides|coverage|ibaq|lfq|[fr]pkm|counts?(?![a-z])"
)
_NUMBER_WORD = re.compile(r"(?<![^\W_])\d")
# What quantifiers mean to be compared between samples, the best first.
_INTENDED = (
    r"lfq",
    r"reporter intensity corrected",
    r"abundances? normali[sz]ed|normali[sz]ed abundance",
    r"^(?!.*\b(?:count|ratio)).*(?:intensity|quantity|\barea|^abundance$)",
)


def measures_among(names: Sequence[str], glance: Glance, columns: Ints) -> dict[str, Ints]:
    """The columns of each measure, by what their names begin or end with. Empty if there is one."""
    if len(columns) > _MOST_COLUMNS:
        return {}
    # Measure words say where a name divides. Only without them may it divide anywhere.
    for anchored in (True, False)[not any(map(_ANCHOR.search, names)) :]:
        found = [
            (merit, measures)
            for at_end in (False, True)
            for merit, families, paired in _over_same_samples(names, columns, at_end, anchored)
            if len(measures := _distinct(families, paired, glance)) > 1
            # `blank_1` and `QC_1` are samples, if most columns are named in other ways.
            and (
                2 * len(paired) > len(columns) or any(map(_MEASURE.search, map(words_of, measures)))
            )
        ]
        if found:
            best = max(found, key=lambda pair: pair[0])[1]
            return {name: _without_totals(names, own, glance) for name, own in best.items()}
    return {}


def intended(measures: dict[str, Ints], glance: Glance) -> str | None:
    """The measure that is plainly the data, if there is one."""
    names = [name for name, own in measures.items() if not glance.bounded[own].all()] or [*measures]
    # Beside counts, `abundance` is RNA's TPM, and either may be wanted.
    for pattern in () if "counts" in map(words_of, names) else _INTENDED:
        if found := [name for name in names if re.search(pattern, words_of(name))]:
            return min(found, key=len)
    largest, *rest = sorted(names, key=lambda name: -len(measures[name]))
    # One column for every few of the largest family, with no word of measurement, summarises it.
    lesser = (2 * len(measures[n]) <= len(measures[largest]) and _is_derived(n) for n in rest)
    return largest if all(lesser) else None


def _is_derived(name: str) -> bool:
    return set(_MEASURE.findall(words_of(name))) <= {"ratio", "log2"}


def _without_totals(names: Sequence[str], columns: Ints, glance: Glance) -> Ints:
    """`channel 1` adds up `channel 1 plexA` and `channel 1 plexB`, which are the samples."""
    at, parts = {names[j]: j for j in columns.tolist()}, defaultdict(list)
    for name, j in at.items():
        for gap in _BOUNDARY.finditer(name):
            if name[: gap.start()] in at:
                # But MaxQuant's `___2` is the share of a sample's site that has two phosphates.
                parts[at[name[: gap.start()]], gap[0] == "___"].append(j)
    values, extra = np.nan_to_num(glance.values), []
    for (whole, are_shares), own in parts.items():
        if are_shares:
            extra += own
        elif np.isclose(values[:, whole], values[:, own].sum(axis=1), rtol=1e-3).mean() > 0.95:
            extra.append(whole)
    return np.setdiff1d(columns, extra)


def _splits(name: str, at_end: bool, anchored: bool) -> Iterator[tuple[str, str]]:
    """Each way to take a beginning or an ending off: it, and what is left."""
    anchored = anchored and bool(_ANCHOR.search(name))
    if not anchored:
        yield "", name
    for gap in _BOUNDARY.finditer(name):
        head, tail = name[: gap.start()], name[gap.end() :]
        affix, rest = (tail, head) if at_end else (head, tail)
        inner = _ANCHOR.split(affix)[0 if at_end else -1]  # a number here is a channel's
        if anchored and (inner == affix or _ANCHOR.search(rest) or _NUMBER_WORD.search(inner)):
            continue
        if head and tail and len(affix) <= _LONGEST:
            unclosed = affix.count("(") - affix.count(")")
            yield "(" * -unclosed + affix + ")" * unclosed, rest


def _over_same_samples(
    names: Sequence[str], columns: Ints, at_end: bool, anchored: bool
) -> Iterator[tuple[tuple[bool, int], dict[str, Ints], list[int]]]:
    """The best few sets of families: their merit, they, and their columns that have counterparts.

    A set with a quantity beats one of scores, and then the one that explains most columns wins.
    """
    members: defaultdict[str, dict[str, int]] = defaultdict(dict)
    affixes = defaultdict(set)
    for column in columns.tolist():
        for affix, rest in _splits(names[column], at_end, anchored):
            members[affix][rest] = column
            affixes[rest].add(affix)
    shared = {frozenset(r for r in own if len(affixes[r]) > 1) for own in members.values()}
    scored = []
    for samples in shared - {frozenset()}:
        counts = Counter(affix for sample in samples for affix in affixes[sample])
        having = sorted(a for a, count in counts.items() if count >= _MOST * len(samples))
        score = sum(counts[affix] - 1 for affix in having)
        quantified = anchored and any(QUANTITY.search(words_of(affix)) for affix in having)
        if len(having) > 1 and (score or (quantified and len(having) > 3)):  # or of one sample
            scored.append(((quantified, score), having, sorted(samples)))
    for merit, having, rests in sorted(scored, reverse=True)[:8]:
        owners = {c: a for a in sorted(having, key=len) for c in members[a].values()}
        families = defaultdict(list)
        for column in sorted(owners):
            families[owners[column]].append(column)
        paired = [members[a][rest] for a in having for rest in rests if rest in members[a]]
        yield merit, {affix: np.array(own) for affix, own in families.items()}, paired


def _distinct(families: dict[str, Ints], paired: list[int], glance: Glance) -> dict[str, Ints]:
    """Families that neither a word nor their values set apart are conditions of one measure."""
    kinds = {affix: tuple(_MEASURE.findall(words_of(affix))) for affix in families}
    worded = {affix for affix, kind in kinds.items() if kind and len(set(kinds.values())) > 1}
    if not (plain := [affix for affix in families if affix not in worded]):
        return families
    # Among the plain names are the annotations too, which must not speak for them.
    judged = {
        a: own[kept] if (kept := np.isin(own, paired)).any() else own for a, own in families.items()
    }
    other = glance.of_another_kind(glance.usual(judged[plain[0]]))
    alike = [affix for affix in plain if affix == plain[0] or other[judged[affix]].mean() <= 0.5]
    # `_1` and `_2` are replicates, even when one of them failed.
    alike += [affix for affix in plain if affix not in alike and re.search(r"\d$", affix)]
    merged = np.sort(np.concatenate([families[affix] for affix in alike]))
    name = alike[0] if len(alike) == 1 and alike[0] else PLAIN
    return {name: merged} | {a: own for a, own in families.items() if a not in alike}
