"""Lists of names as people paste them, and the rows that those names stand for."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

_PRINTED_BY_R = re.compile(r"\s*\[\d+\] ")
_MARKER = re.compile(r"\s*(?:\(?\d+[.)](?:\s|(?=[^\W\d_]{2}))|[-*+–]\s|[•◦▪·])\s*")
_CODE = re.compile(r"(?:[\w.]+\s*(?:<-|=)\s*)?(?:c\(|[\[({])(.*)[\])}];?", re.DOTALL)
_QUOTED = re.compile(r"""(?<![^\s,;|])(?:["“]([^"”\n]*)["”]|['\u2018]([^\n]*?)['’])(?![^\s,;|])""")
# Coarse ones first, because a name may hold the finer ones. The comma of `ARG5,6` is none.
_SEPARATORS = r"\t", r"[;|]|(?<![A-Za-z]\d),|,(?!\d\b)", r"\s"
_BETWEEN_NAMES = re.compile(r"\b(?:sp|tr)\||[;|]|///")
_VERSION = re.compile(r"(?<=\d{6})\.\d+$")  # Ensembl's and RefSeq's


def split_names(text: str, known: Container[str] = ()) -> list[str]:
    """The names in plain text, a vector or a numbered list. `known` names, folded, stay whole.

    >>> split_names('c("a b", "c")'), split_names("1. ARG5,6\\n2. x, y")
    (['a b', 'c'], ['ARG5,6', 'x', 'y'])
    """
    text = text.strip()
    if text.casefold() not in known and (code := _CODE.fullmatch(text)):
        text = text if _PRINTED_BY_R.match(text) else code[1]
    names: list[str] = []
    for line in _unmarked(text.splitlines()):
        parts = [line] if line.casefold() in known else _QUOTED.split(line)
        for at, part in enumerate(parts):  # what is in quotes, between what is not
            names += [part] if at % 3 else _split_bare(part, known)
    return [name for name in names if name]


def is_marked_list(text: str) -> bool:
    """Whether this is code or a numbered list, and so no table."""
    lines = [line for line in text.splitlines() if line.strip()]
    return bool(_CODE.fullmatch(text.strip())) or _unmarked(lines) != list(map(str.strip, lines))


def name_index(ids: Iterable[str]) -> dict[str, list[int]]:
    """Positions by folded name: an id's own, and each of those within it.

    >>> name_index(["P1;P2", "P2"])
    {'p1;p2': [0], 'p1': [0], 'p2': [0, 1]}
    """
    index = defaultdict(list)
    for position, id_ in enumerate(ids):
        parts = (unversioned(part.strip()) for part in _BETWEEN_NAMES.split(id_))
        for name in dict.fromkeys(name.casefold() for name in (id_, *parts) if name):
            index[name].append(position)
    return dict(index)


def look_up(name: str, index: dict[str, list[int]]) -> list[int]:
    return index.get(name.casefold()) or index.get(unversioned(name).casefold(), [])


def unversioned(name: str) -> str:
    return _VERSION.sub("", name)


def _unmarked(lines: Sequence[str]) -> list[str]:
    """Without R's positions, or the numbers or bullets of a list. Its title goes too."""
    lines = [line.strip() for line in lines if line.strip()]
    if printed := [line[found.end() :] for line in lines if (found := _PRINTED_BY_R.match(line))]:
        return printed
    marked = [line[found.end() :] for line in lines if (found := _MARKER.match(line))]
    if marked and len(marked) == len(lines) - lines[0].endswith(":"):
        return marked
    if 2 * len(marked) > len(lines):
        return [_MARKER.sub("", line, count=1) if _MARKER.match(line) else line for line in lines]
    words = [line.split() for line in lines]
    if len(words) > 1 and all(w[:-1] == [str(n)] for n, w in enumerate(words, start=1)):
        return [name for _, name in words]
    return lines


def _split_bare(text: str, known: Container[str]) -> list[str]:
    names = [text.strip()]
    for separator in _SEPARATORS:
        pieces = ([n] if n.casefold() in known else re.split(separator, n) for n in names)
        names = [name.strip() for piece in pieces for name in piece]
    return [name if name.casefold() in known else name.strip("\"'[]") for name in names]
