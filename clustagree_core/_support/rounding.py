"""Rounding that never contradicts the comparison that a sentence makes."""

from collections.abc import Sequence
from itertools import combinations

_MOST_DIGITS = 12  # smaller differences are the arithmetic's own error


def rounded(*values: float, like: str = ".3f", limits: Sequence[float] = ()) -> list[str]:
    """The values in the format `like`, with as many more digits as it takes to keep their order.

    That is their order among themselves, and against `limits`, which the reader knows exactly.

    >>> rounded(0.3118, 0.3121), rounded(0.25, 0.3121)
    (['0.3118', '0.3121'], ['0.250', '0.312'])
    >>> rounded(0.7996, like=".0%", limits=[0.8]), rounded(0.0504, like=".2g", limits=[0.05])
    (['79.96%'], ['0.0504'])
    """
    fewest, kind, order = int(like[1:-1]), like[-1], _order([*values, *limits])
    for digits in range(fewest, _MOST_DIGITS + 1):
        texts = [f"{value:.{digits}{kind}}" for value in values]
        if _order([*map(_as_read, texts), *limits]) == order:
            break
    return texts


def _as_read(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def _order(values: Sequence[float]) -> list[tuple[bool, bool]]:
    gaps = (round(float(a) - float(b), _MOST_DIGITS) for a, b in combinations(values, 2))
    return [(gap < 0, gap > 0) for gap in gaps]
