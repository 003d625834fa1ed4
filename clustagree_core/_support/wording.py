"""Small pieces of messages, and the words of a heading."""

import re
from collections.abc import Iterable, Sequence


class Caution(str):
    """A note that may mean a damaged or misread file."""

    __slots__ = ()


def marked(notes: Iterable[str]) -> list[str]:
    """For plain text, where a type does not show."""
    return [f"Caution: {note}" if isinstance(note, Caution) else note for note in notes]


def quoted(text: str) -> str:
    """A cell in quotes, on one line and short enough to read."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(texts: Iterable[str], most: int = 5) -> str:
    """The first few of some names.

    >>> listed("abcd", most=2)
    "'a', 'b' and 2 more"
    """
    texts = list(texts)
    shown = ", ".join(map(quoted, texts[:most]))
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def counted(count: int, noun: str) -> str:
    """`1 row` or `2,000 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(parts: Sequence[str], most: int = 12, last: str = "and") -> str:
    """`a, b and c`."""
    if len(parts) > most:
        parts = [*parts[: most - 1], f"{len(parts) - most + 1:,} more"]
    return f" {last} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def words_of(heading: str) -> str:
    """`log2 fold change` for `log2FoldChange`, and `adj p val` for `adj.P.Val`."""
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z][a-z]|ID\b)", " ", heading)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))
