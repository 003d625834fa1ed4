"""What the columns' names say: which belong together, and which are statistics."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from clustagree_core._support.arrays import Mask
from clustagree_core._support.wording import words_of

# These are matched against a heading's words. Any other heading is judged by its family.
_OF_GENE = re.compile(
    r"^(?:(?:gene|transcript|protein|exon|effective|eff) ?)*(?:length|width|strand)\b|\bids?$"
    r"|^(?:gene|transcript|tx) (?:start|end|chr)|^(?:chr|chrom|chromosome)\b|entrez"
    r"|^(?:cluster|module|k ?means|total|sum|rank|index)(?: number| ?\d+)?$"
)
_TEST = re.compile(
    r"\b(?:[pq] ?val(?:ue)?s?|p ?adj(?:ust(?:ed)?)?|adj ?p|fdr|lfc ?se|base ?mean|ave ?expr"
    r"|std ?(?:dev|err(?:or)?)|stdev|sem|statistic)\b|^log ?cpm$"
)
_SPREAD = re.compile(r"\b(?:sd|se|cv)\b")  # SD is also a growth medium
_SUMMARY = re.compile(r"\b(?:log ?2? ?fc|fold ?change|lfc|mean|average|avg|median)\b")
_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)?")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_REPEAT = re.compile(r" \(\d+\)$")


def named_as_statistics(names: Sequence[str]) -> Mask:
    words = list(map(words_of, names))

    def headed(pattern: re.Pattern[str]) -> Mask:
        return np.array([bool(pattern.search(each)) for each in words], bool)

    tests, summaries, of_gene = headed(_TEST), headed(_SUMMARY), headed(_OF_GENE)
    found = tests | (of_gene if tests.any() or not of_gene.all() else False)
    for at in (at for at, pair in enumerate(pairwise(words)) if pair == ("start", "end")):
        found[at : at + 2] = True
    if summaries.any():
        found |= headed(_SPREAD)
    # Fold changes and means are summaries beside samples, but without any they are the data.
    if (~found & ~summaries).sum() < 2 + tests.any() and (summaries & ~found).sum() > 1:
        return found | ~summaries
    found |= summaries
    return np.ones_like(found) if tests.any() and (~found).sum() < 2 else found


def stems(names: Sequence[str]) -> list[str]:
    """`wt #` for `wt_1`: columns with one stem differ only in their numbers."""
    tokens = (_TOKEN.findall(_HUMP.sub(" ", _REPEAT.sub("", n)).casefold()) for n in names)
    return [" ".join("#" if t[0].isdigit() else t for t in each) for each in tokens]


def in_families(own_stems: Sequence[str]) -> Mask:
    """Which share their stem, all but one of its words, or its first word with two others."""

    def keys(stem: str) -> set[tuple[object, ...]]:
        words = stem.split()
        near = {(at, *words[:at], *words[at + 1 :]) for at in range(len(words))}
        return {(stem,), *(key for key in near if set(key[1:]) - {"#"})}

    counts, uses = Counter(own_stems), Counter[tuple[object, ...]]()
    for stem, count in counts.items():
        uses.update(dict.fromkeys(keys(stem), count))
    firsts = Counter(stem.partition(" ")[0] for stem in own_stems if "#" in stem)
    kin = {
        stem: any(uses[key] > 1 for key in keys(stem))
        or ("#" in stem and firsts[stem.partition(" ")[0]] > 2)
        for stem in counts
    }
    return np.array([kin[stem] for stem in own_stems], bool)
