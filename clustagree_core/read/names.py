"""Matching names between files, which rarely spell them alike."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import product

from clustagree_core._support.wording import listed, quoted
from clustagree_core.errors import InputError

FILE_ENDINGS = re.compile(
    r"(?:[._-]?Aligned|[._](?:bam|sam|cram|cel|gz|out|sorted|sortedByCoord|markdup|fastq|fq|txt)"
    r"|\.(?:raw|mzml|wiff))+$",
    re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(?:\[\d+\] ?|X\.\d+\.\.)")  # Spectronaut's `[1] `, also as R spells it
_BREAK = re.compile(r"(?:[ _:/\\|-]|(?<!\d)[.,]|[.,](?!\d))+")  # between words, not in a decimal


class MissingColumnError(InputError):
    columns: Sequence[str] = ()


def match_names(wanted: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """For each wanted name that has one, its counterpart among the known names.

    Exact matches come first. The rest are compared ever more loosely, and paired only
    where one name on each side has that spelling.

    >>> match_names(["WT-0h", "act1", "ab", "AB"], ["WT.0h", "ACT1", "Ab"])
    {'act1': 'ACT1', 'WT-0h': 'WT.0h'}
    """
    wanted, unused = list(dict.fromkeys(wanted)), set(known)
    pairs = {name: name for name in wanted if name in unused}
    for spelling in (str.strip, _folded, _as_in_r, lambda name: _as_in_r(name).casefold(), _stem):
        unused.difference_update(pairs.values())
        if not unused or len(pairs) == len(wanted):
            break
        ours = _grouped((name for name in wanted if name not in pairs), spelling)
        theirs = _grouped(unused, spelling)
        for key, names in ours.items():
            if len(names) == len(theirs[key]) == 1 and _can_be_same(names[0], theirs[key][0]):
                pairs[names[0]] = theirs[key][0]
    return pairs


def match_samples(samples: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    """As `match_names`; or else the known names may lack words that all the samples share.

    >>> match_samples(["LFQ wt_1", "LFQ wt_2"], ["wt_2", "wt_1"])
    {'LFQ wt_1': 'wt_1', 'LFQ wt_2': 'wt_2'}
    """
    if pairs := match_names(samples, known):
        return pairs
    names = unnumbered(samples)
    heads, tails = shared_ends(names)
    for head, tail in product(heads[:1] + heads[1:][-3:], tails[:1] + tails[1:][-3:]):
        short = [name.removeprefix(head).removesuffix(tail) for name in names]
        if short != list(samples) and len(set(short)) == len(set(samples)):
            found = match_names(short, known)
            if len(found) > len(pairs):
                pairs = {n: found[s] for n, s in zip(samples, short, strict=True) if s in found}
    # A few could match by chance, as `s_1` and `s_2` do a column of replicate numbers.
    return pairs if 2 * len(pairs) > min(len(samples), sum(map(bool, known))) else {}


def unnumbered(names: Sequence[str]) -> list[str]:
    return [_LIST_NUMBER.sub("", name) for name in names]


def shared_ends(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The runs of whole words that all names begin with, and end with, shortest first.

    >>> shared_ends(["LFQ wt_1.raw", "LFQ ko_1.raw"])
    (['', 'LFQ '], ['', '.raw', '_1.raw'])
    """
    if len(set(names)) < 2:
        return [""], [""]
    start, end = _shared_length(names), _shared_length([name[::-1] for name in names])
    first, breaks = names[0], list(_BREAK.finditer(names[0]))
    heads = [first[: at.end()] for at in breaks if at.end() <= start]
    tails = [first[at.start() :] for at in breaks[::-1] if len(first) - at.start() <= end]
    return ["", *heads], ["", *tails]


def find_columns(file: str, wanted: Sequence[str], headings: Sequence[str]) -> list[int]:
    """The positions of columns that the user named."""
    pairs = match_names(wanted, headings)
    if missing := [name for name in wanted if name not in pairs]:
        error = MissingColumnError(
            f"{file} has no column {quoted(missing[0])}. Choose one of {listed(headings, most=12)}."
        )
        error.columns = missing
        raise error
    positions = {heading: j for j, heading in enumerate(headings)}
    return [positions[pairs[name]] for name in dict.fromkeys(wanted)]


def made_unique(names: Sequence[str]) -> list[str]:
    """Number the repeats, and call a blank by its position.

    >>> made_unique(["wt", "wt", ""])
    ['wt', 'wt (2)', 'column 3']
    """
    typed, unique = set(names), dict[str, None]()
    numbers: defaultdict[str, int] = defaultdict(lambda: 1)
    for position, name in enumerate(names, start=1):
        stem = new = name or f"column {position}"
        while new in unique or (new != name and new in typed):
            numbers[stem] += 1
            new = f"{stem} ({numbers[stem]})"
        unique[new] = None
    return list(unique)


def _shared_length(names: Sequence[str]) -> int:
    first, last = min(names), max(names)
    return next((i for i, letter in enumerate(first) if letter != last[i]), len(first))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _stem(name: str) -> str:
    """`wt1` for `bams/wt1.sorted.bam`, as featureCounts and Affymetrix tools name samples."""
    stem, is_file = FILE_ENDINGS.subn("", re.sub(r"\.d$", ".raw", name.strip()))
    return _folded(re.split(r"[/\\]", stem)[-1] if is_file else name)


def _as_in_r(name: str) -> str:
    """The spelling that R's `make.names` gives."""
    name = name.strip()
    prefix = "" if re.match(r"[^\W\d_]|\.(?!\d)", name) else "X"
    return prefix + re.sub(r"[^\w.]", ".", name)


def _can_be_same(a: str, b: str) -> bool:
    """R spells both `CD4+` and `CD4-` as `CD4.`, so one of the two must be R's own spelling."""
    return _stem(a) == _stem(b) or any(name.strip() == _as_in_r(name) for name in (a, b))


def _grouped(names: Iterable[str], spelling: Callable[[str], str]) -> defaultdict[str, list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[spelling(name)].append(name)
    return groups
