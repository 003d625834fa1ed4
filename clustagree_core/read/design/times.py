"""Times as people write them, such as `30min` or `Day 3`, and whether numbers look like times."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

NUMBER = r"(?P<number>\d+(?:[.,]\d+)?)"
GAP = r"[ _.-]?"
_MINUTES_IN = {"s": 1 / 60, "min": 1, "h": 60, "d": 1440, "wk": 10_080, "mo": 43_830, "yr": 525_960}
_UNITS = {  # a capital M, D or W is not a unit of time: 0.5M, T47D, 3D
    "s": r"seconds?|secs?",
    "min": r"minutes?|mins?|'",
    "h": r"hours?|hrs?|hp[ifat]|h",
    "d": r"days?|dp[ifat]|(?-i:d)",
    "wk": r"weeks?|wks?|wp[if]|(?-i:w)",
    "mo": r"months?|mo",
    "yr": r"years?|yrs?",
    "m": r"(?-i:m)",  # minutes or months
}
UNIT = re.compile("|".join(_UNITS.values()), re.I)
# The 1 of `IL1_day3` or `mouse1_day_3` is no time.
_BEFORE_TIME = r"\d+[ _-](?:d|day|week|wk|month)\d|(?<=[a-z])\d+[ _-](?:day|week|month)[ _-]\d"
WITH_UNIT = re.compile(
    rf"(?:(?<![a-z])(?:time|t){GAP})?(?P<minus>(?<![^ _])-)?(?<!\d)(?!{_BEFORE_TIME}){NUMBER}{GAP}"
    rf"(?P<unit>{UNIT.pattern})(?![a-z])",
    re.I,
)
WITH_PREFIX = re.compile(
    rf"(?<![a-z])(?P<unit>time{GAP}point|time|tp|t|zt|ct|day|(?<!\d)d|hour|hr|week|wk|month|min)"
    rf"{GAP}{NUMBER}(?!\d)",
    re.I,
)
_INITIAL = re.compile(rf"(?:[TDd]|CT){GAP}(\d+)")  # tumours, donors and controls have these too
_DENSE = 0.7  # the share of a range of serial numbers that is left when a few samples fail


def parse_time(text: str) -> tuple[float, str] | None:
    """The time in `text` and its unit ("" when it has none), or None when it holds no time."""
    match = WITH_UNIT.fullmatch(text) or WITH_PREFIX.fullmatch(text)
    match = match or re.fullmatch(rf"(?P<minus>-)?{NUMBER}", text)
    return time_of(match) if match else None


def time_of(match: re.Match[str]) -> tuple[float, str]:
    parts = match.groupdict()
    written = (parts.get("unit") or "").lower()
    unit = next((u for u, forms in _UNITS.items() if re.fullmatch(forms, written, re.I)), "")
    return float(parts["number"].replace(",", ".")) * (-1 if parts.get("minus") else 1), unit


def in_one_unit(times: Sequence[tuple[float | None, str]]) -> tuple[list[float | None], str]:
    """Convert times to the commonest of their units. Times without a unit are taken to be in it."""
    m = meaning_of_m({unit for _, unit in times}) or _likeliest_m(times)
    times = [(time, m if unit == "m" else unit) for time, unit in times]
    units = Counter(sorted(unit for _, unit in times if unit))
    common = units.most_common(1)[0][0] if units else ""
    return [
        round(time * _MINUTES_IN[unit] / _MINUTES_IN[common], 6) if time and unit else time
        for time, unit in times
    ], common


def meaning_of_m(units: Collection[str]) -> str:
    """`6m` is minutes beside `2h` and months beside `3w`. Otherwise, "" for unknown."""
    short = any(unit in units for unit in ("s", "min", "h"))
    long = any(unit in units for unit in ("wk", "mo", "yr"))
    return "" if short == long else "min" if short else "mo"


def could_be_schedule(numbers: Collection[float]) -> bool:
    """Whether someone might sample at these: 1, 3, 7, 14, but not 1, 2, 3 or 11, 23, 58."""
    if min(numbers) == 0 or any(number % 1 for number in numbers):
        return True
    customary = all(n < 10 or any(n % step == 0 for step in (4, 5, 6, 7)) for n in numbers)
    even = len(numbers) > 2 and len({b - a for a, b in pairwise(sorted(set(numbers)))}) == 1
    return (customary or even) and not counts_up(numbers)


def counts_up(numbers: Collection[float]) -> bool:
    """Whether they are nearly all the whole numbers in their range, as serial numbers are."""
    whole = not any(number % 1 for number in numbers)
    return whole and len(set(numbers)) >= _DENSE * (max(numbers) - min(numbers) + 1)


def may_be_serials(texts: Collection[str]) -> bool:
    """Whether these times could as well number donors or tumours, as `D1, D2, D3` could."""
    numbers = [int(match[1]) for text in texts if (match := _INITIAL.fullmatch(text))]
    return len(numbers) == len(texts) > 0 and not could_be_schedule(numbers)


def _likeliest_m(times: Sequence[tuple[float | None, str]]) -> str:
    own = [time or 0 for time, unit in times if unit == "m"]
    if 0 in own or all(time % 5 == 0 for time in own):
        return "min"
    # With no other unit the order and spacing are the same either way, so none is claimed.
    return "mo" if any(unit not in ("m", "") for _, unit in times) else ""
