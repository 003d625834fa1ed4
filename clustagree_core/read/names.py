"""Matching names between files, which rarely spell them alike."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from clustagree_core._support.wording import listed, quoted
from clustagree_core.errors import InputError

_FILE_ENDINGS = re.compile(
    r"(?:[._-]?Aligned|[._](?:bam|sam|cram|cel|gz|out|sorted|sortedByCoord|markdup|fastq|fq))+$",
    re.IGNORECASE,
)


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


def find_columns(file: str, wanted: Sequence[str], headings: Sequence[str]) -> list[int]:
    """The positions of columns that the user named."""
    pairs = match_names(wanted, headings)
    if missing := [name for name in wanted if name not in pairs]:
        raise InputError(
            f"{file} has no column {quoted(missing[0])}. Choose one of {listed(headings, most=12)}."
        )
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


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _stem(name: str) -> str:
    """`wt1` for `bams/wt1.sorted.bam`, as featureCounts and Affymetrix tools name samples."""
    stem, is_file = _FILE_ENDINGS.subn("", name.strip())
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
