"""How many runs are enough. That depends on the data and the seed, never on the clock."""

import math
from collections.abc import Iterable

from clustagree_core.judge.thresholds import fewest_runs

LOOKS = (1000, 2000, 4000, 10_000)  # at the first, no stability has a standard error above 0.016
CHEAP_SECONDS = 10  # on one core, by the method's formula, for all of them
SETTLED_ERRORS = 3  # over four looks, a verdict that is truly at alpha settles 1% of the time


def looks(alpha: float, seconds_per_run: float) -> list[int]:
    """The numbers of runs at which to ask whether to stop. Unknown seconds are 0."""
    most = max(LOOKS[-1], fewest_runs(alpha))
    if 0 < seconds_per_run * most <= CHEAP_SECONDS:
        return [most]
    return [*(look for look in LOOKS[:-1] if look >= fewest_runs(alpha)), most]


def are_settled(p_values: Iterable[float], alpha: float, runs: int) -> bool:
    error = math.sqrt(alpha * (1 - alpha) / runs)
    return all(abs(p - alpha) >= SETTLED_ERRORS * error for p in p_values)


def stability_error(runs: int) -> float:
    """The largest standard error of a stability."""
    return 0.5 / math.sqrt(runs)
