"""The paper's definitions as plain loops, sharing no code with the package."""

from collections import Counter
from fractions import Fraction


def item_counts(reference, other):
    """Each item's a, b, c and d, over every item including itself."""
    counts = []
    for own, placed in zip(reference, other, strict=True):
        kinds = Counter((own == r, placed == o) for r, o in zip(reference, other, strict=True))
        counts.append(
            [kinds[True, True], kinds[True, False], kinds[False, True], kinds[False, False]]
        )
    return counts


def totals(counts):
    return [sum(column) for column in zip(*counts, strict=True)]


def weights(reference):
    together = sum(Fraction(size, len(reference)) ** 2 for size in Counter(reference).values())
    apart = 1 - together
    return [apart * apart, together * apart, together * apart, together * together]


def agreement(counts, weights):
    """An exact fraction, so that ties are ties."""
    a, b, c, d = (count * weight for count, weight in zip(counts, weights, strict=True))
    return (a + d) / (a + b + c + d)


def scores(reference, other):
    """The global agreement, and each item's."""
    counts, shares = item_counts(reference, other), weights(reference)
    return agreement(totals(counts), shares), [agreement(own, shares) for own in counts]
