"""Names cut to the room that a figure has for them, and still told apart."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.present.figures.style import shortened

LETTERS = 20  # the most in a label on an axis
LETTER, LINE = 7, 13  # pixels
_WORD = re.compile(r"([\W_]*)((?:[^\W_]|(?<=\d)\.(?=\d))+|$)")  # with what comes before it


def fitted(names: Iterable[str], most: int = LETTERS) -> list[str]:
    """At most `most` letters each, and different where the names are.

    >>> fitted(["run7_liver_sorted.bam", "run7_lung_sorted.bam"], 12)
    ['liver', 'lung']
    >>> fitted(["leukaemia of type 1", "leukaemia of type 2"], 12)
    ['type 1', 'type 2']
    """
    names = list(names)
    if all(len(name) <= most for name in names):
        return names
    distinct = list(dict.fromkeys(names))
    alike = defaultdict(list)
    for name, own in zip(distinct, _own_words(distinct), strict=True):
        alike[shortened(own, most)].append(name)
    short: dict[str, str] = {}
    for label, group in alike.items():
        parts = [shortened(part, most) for part in _own_letters(group, most)]
        short |= dict(zip(group, parts if len(group) > 1 else [label], strict=True))
    if len(set(short.values())) < len(short):
        for number, name in enumerate(distinct, start=1):
            short[name] = f"{short[name][: max(0, most - len(str(number)) - 1)]}#{number}"
    return [short[name] for name in names]


def cluster_labels(clustering: Clustering, most: int = LETTERS) -> dict[int, str]:
    """Of a method's clusters or of the user's classes."""
    clusters = clustering.clusters
    if not clustering.outside:
        return {cluster: cluster_label(clustering, cluster, most) for cluster in clusters}
    return dict(zip(clusters, fitted(map(clustering.name_of, clusters), max(most, 6)), strict=True))


def cluster_label(clustering: Clustering, cluster: int, most: int) -> str:
    """A method's cluster is told by its number, so its name may be cut short or left out."""
    name = clustering.name_of(cluster)
    if len(name) <= most or cluster not in clustering.cluster_names:
        return name
    return f"{name[: most - 2].rstrip()}…)" if most >= 10 else str(cluster + 1)


def pixels_of(texts: Iterable[str]) -> int:
    """The length of the longest."""
    return LETTER * max(map(len, texts), default=0)


def _own_words(names: list[str]) -> list[str]:
    """Without the words that all share, unless they say what a number is."""
    words = [_WORD.findall(name) for name in names]
    shared = set.intersection(*({word for _, word in own} for own in words)) - {""}
    shared -= {
        word
        for own in words
        for (_, word), (_, after) in pairwise(own)
        if after not in shared and after.replace(".", "").isdigit()
    }
    kept = ("".join(gap + word for gap, word in own if word not in shared) for own in words)
    return [
        own.strip(" _-.,;:/") if shared and any(map(str.isalnum, own)) else name
        for own, name in zip(kept, names, strict=True)
    ]


def _in_common(names: list[str]) -> int:
    """How many letters all begin with."""
    first, last = min(names), max(names)
    return next((at for at, letter in enumerate(first) if letter != last[at]), len(first))


def _own_letters(names: list[str], most: int) -> list[str]:
    """From a little before the first letter that differs to a little after the last."""
    start = max(0, _in_common(names) - most // 3)
    end = max(0, _in_common([name[::-1] for name in names]) - most // 4)
    return ["…" * (start > 0) + name[start : len(name) - end] + "…" * (end > 0) for name in names]
