"""Guess the sample sheet from column names such as `wt_15_r2`, `30min` or `KO_1`.

When in doubt a column stands alone, without a time: nothing is then averaged or interpolated.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from clustagree_core.read.design.design import Design, Sample

_NUMBER = r"(?P<number>\d+(?:[.,]\d+)?)"
_GAP = r"[ _.-]?"
_MINUTES_IN = {"s": 1 / 60, "min": 1, "h": 60, "d": 1440, "wk": 10_080, "mo": 43_830}
_UNITS = {  # a capital M, D or W is not a unit of time: 0.5M, T47D, 3D
    "s": r"seconds?|secs?",
    "min": r"minutes?|mins?|(?-i:m)|'",
    "h": r"hours?|hrs?|hp[ifat]|h",
    "d": r"days?|dp[ifat]|(?-i:d)",
    "wk": r"weeks?|wks?|wp[if]|(?-i:w)",
    "mo": r"months?|mo",
}
_TIME_WITH_UNIT = re.compile(
    rf"(?:(?<![a-z])(?:time|t){_GAP})?(?P<minus>(?<![^ _])-)?{_NUMBER}{_GAP}"
    rf"(?P<unit>{'|'.join(_UNITS.values())})(?![a-z])",
    re.I,
)
_TIME_WITH_PREFIX = re.compile(
    rf"(?<![a-z])(?P<unit>time{_GAP}point|time|tp|t|zt|ct|day|(?<!\d)d|hour|hr|week|wk|month|min)"
    rf"{_GAP}{_NUMBER}(?!\d)",
    re.I,
)
_NAMED_REPLICATE = re.compile(
    rf"(?:bio|tech)?{_GAP}(?<!st)(?:replicate|rep){_GAP}(\d+|[a-h])(?![a-z\d])",
    re.I,
)
_SHORT_REPLICATE = re.compile(r"(?<![a-z])b?r(\d+)(?![a-z\d])", re.I)
_HOURS_AND_MINUTES = re.compile(r"(\d+)h(15|20|30|40|45)(?:min|m)?(?![a-z\d])", re.I)
_SPELLED_POINT = re.compile(r"(?<=\d)p(?=\d+(?:h|d|min))")  # 0p5h
_REPEATED_NAME = re.compile(r" \(\d+\)$")  # as the reader numbers them
_TRAILING_INDEX = re.compile(r"(?<!\d)(\d{1,2})$|(?<=[ _.\d-])([a-h])$", re.I)
_TRAILING_NUMBER = re.compile(rf"{_NUMBER}$")
_FILE_ENDING = re.compile(r"(?:[._](?:bam|sam|cel|gz|txt|sorted|counts?|aligned|out))+$", re.I)
_SERIAL_STEM = re.compile(r"s|sample|patient|pt|p|subject|mouse|donor|id|col|column|[cfvx]", re.I)
_SERIAL = re.compile(r"(?:s|sample|lib|gsm|[sed]rr)\d+", re.I)
_ENDS_IN_GROUP = re.compile(
    r"(?<![a-z])(?:wt|ko|mut|mutant|ctrl|ctl|control|mock|(?:un)?treated|vehicle|dmso|normal)$",
    re.I,
)
_ENDS_IN_FACTOR = re.compile(
    r"(?:stage|phase|dose|conc|level|grade|passage|fraction|zone|region|section|type|group|cluster"
    r"|cond|condition|treatment|drug|strain|line|(?<![a-z])(?:ph|day|week|time|tp))$",
    re.I,
)
_MAX_UNNAMED_REPLICATES = 6


@dataclass
class _Reading:
    name: str
    rest: str  # what is left of the name; in the end, the condition
    time: float | None = None
    unit: str = ""
    replicate: str = ""

    def cut(self, match: re.Match[str]) -> None:
        self.rest = f"{self.rest[: match.start()]} {self.rest[match.end() :]}".strip(" _.-")


def guess_design(names: Sequence[str]) -> Design:
    readings = [_Reading(name, _plain(name)) for name in names]
    _read_named_replicates(readings)
    _read_dotted_replicates(readings)
    _read_named_times(readings)
    if not any(reading.replicate for reading in readings):
        _read_numbered_replicates(readings)
    if all(reading.time is None for reading in readings):
        _read_bare_times(readings)
    if any(reading.time is not None or reading.replicate for reading in readings):
        _tidy_conditions(readings)
    times, unit = in_one_unit([(reading.time, reading.unit) for reading in readings])
    samples = (Sample(r.name, r.rest, t, r.replicate) for r, t in zip(readings, times, strict=True))
    design = Design(tuple(samples), unit)
    return design if _explains_every_difference(design) else Design.unordered(list(names))


def parse_time(text: str) -> tuple[float, str] | None:
    """The time in `text` and its unit ("" when it has none), or None when it holds no time."""
    match = _TIME_WITH_UNIT.fullmatch(text) or _TIME_WITH_PREFIX.fullmatch(text)
    match = match or re.fullmatch(rf"(?P<minus>-)?{_NUMBER}", text)
    return _time_of(match) if match else None


def in_one_unit(times: Sequence[tuple[float | None, str]]) -> tuple[list[float | None], str]:
    """Convert times to the commonest of their units. Times without a unit are taken to be in it."""
    units = Counter(sorted(unit for _, unit in times if unit))
    common = units.most_common(1)[0][0] if units else ""
    return [
        round(time * _MINUTES_IN[unit] / _MINUTES_IN[common], 6) if time and unit else time
        for time, unit in times
    ], common


def _plain(name: str) -> str:
    name = _SPELLED_POINT.sub(".", _FILE_ENDING.sub("", _REPEATED_NAME.sub("", name)))
    return _HOURS_AND_MINUTES.sub(lambda at: f"{int(at[1]) + int(at[2]) / 60:g}h", name)


def _explains_every_difference(design: Design) -> bool:
    """Whether the parse keeps distinct names distinct, such as `dox-_1` and `dox_1`."""
    readings = {(sample.condition, sample.time, sample.replicate) for sample in design.samples}
    return len(readings) == len(set(map(_plain, design.names)))


def _time_of(match: re.Match[str]) -> tuple[float, str]:
    parts = match.groupdict()
    written = (parts.get("unit") or "").lower()
    unit = next((u for u, forms in _UNITS.items() if re.fullmatch(forms, written, re.I)), "")
    return float(parts["number"].replace(",", ".")) * (-1 if parts.get("minus") else 1), unit


def _read_named_replicates(readings: list[_Reading]) -> None:
    named = [(r, match) for r in readings if (match := _NAMED_REPLICATE.search(r.rest))]
    short = [(r, match) for r in readings if (match := _SHORT_REPLICATE.search(r.rest))]
    # R1 must be in every name: beside NR1 it is a responder, and beside V1 a stage of growth.
    found = named if len(named) > len(readings) / 2 or len(short) < len(readings) else short
    # R1, R2, ... with nothing else are sample numbers.
    if len(found) > len(readings) / 2 and any(match[0] != r.rest for r, match in found):
        for reading, match in found:
            reading.replicate = match[1]
            reading.cut(match)


def _read_dotted_replicates(readings: list[_Reading]) -> None:
    """`Day1.1, Day1.2, Day2.1, Day2.2`, or pandas' `t0, t0.1, t5, t5.1`, are not decimals."""
    found = [(r, match) for r in readings if (match := re.search(r"(?<=\d)\.(\d)$", r.rest))]
    suffixes = defaultdict(set)
    for reading, match in found:
        suffixes[reading.rest[: match.start()]].add(int(match[1]))
    counted = all(own == set(range(1, len(own) + 1)) for own in suffixes.values())
    timed = all(map(_TIME_WITH_PREFIX.search, suffixes))  # NaCl_0.1 and NaCl_0.2 are doses
    if counted and timed and len(suffixes) > 1 and len(found) >= len(readings) / 2:
        for reading, match in found:
            reading.replicate = match[1]
            reading.cut(match)


def _read_named_times(readings: list[_Reading]) -> None:
    found = [
        (r, match)
        for r in readings
        if (match := _TIME_WITH_UNIT.search(r.rest) or _TIME_WITH_PREFIX.search(r.rest))
    ]
    # T1, T2, N1, N2 are tumours and normals: a time must be in most names, and vary.
    times = {_time_of(match) for _, match in found}
    untimed = {r.rest for r in readings} - {r.rest for r, _ in found}
    numbered_alike = not any(unit for _, unit in times) and any(
        re.fullmatch(r"[a-z]+[ _.-]?\d+", rest, re.I) for rest in untimed
    )
    if len(found) > len(readings) * 0.6 and len(times) > 1 and not numbered_alike:
        for reading, match in found:
            reading.time, reading.unit = _time_of(match)
            reading.cut(match)
        for reading in readings:
            if reading.time is None and (
                zero := re.search(r"(?<![^ _-])0(?![^ _-])", reading.rest)
            ):
                reading.time = 0.0
                reading.cut(zero)


def _read_numbered_replicates(readings: list[_Reading]) -> None:
    """`WT_1, WT_2, KO_1, KO_2`, or `0h_a, 0h_b, 2h_a, 2h_b`."""
    groups = defaultdict(list)
    for reading in readings:
        match = _TRAILING_INDEX.search(reading.rest) or re.fullmatch(
            r"(\d+)|([a-h])", reading.rest, re.I
        )
        if match:
            index = int(match[1]) if match[1] else ord(match[2].lower()) - ord("a") + 1
            groups[reading.rest[: match.start()], reading.time].append((index, reading, match))
    timed = any(reading.time is not None for reading in readings)
    sets = [[index for index, _, _ in members] for members in groups.values()]
    used = set().union(*sets)
    stems = [stem.strip(" _.-") for stem, _ in groups]
    # `cln1, cln2` are two genes and `drug_A, drug_B` two drugs, but `WT1, WT2` is one group.
    means_replicate = any(map(_ENDS_IN_GROUP.search, stems)) or all(
        _is_set_apart(reading, match)
        for members in groups.values()
        for _, reading, match in members
    )
    if (
        len(sets) > 1
        and sum(len(indices) for indices in sets if len(indices) > 1) > len(readings) / 2
        and used == set(range(1, len(used) + 1))
        and (timed or max(map(len, sets)) <= _MAX_UNNAMED_REPLICATES)
        and means_replicate
        and not any(map(_ENDS_IN_FACTOR.search, stems))
    ):
        for members in groups.values():
            for _, reading, match in members:
                reading.replicate = match[1] or match[2]
                reading.cut(match)


def _is_set_apart(reading: _Reading, index: re.Match[str]) -> bool:
    """A number that is a word of its own and no decimal, or a small letter that ends `2h_a`."""
    stem = reading.rest[: index.start()]
    if index[1]:
        return not re.search(r"(?:[^ _.#-]|\d\.)$", stem)
    closes_name = _plain(reading.name).endswith(index[2])
    return (
        reading.time is not None and index[2].islower() and closes_name and not stem[-1:].isdigit()
    )


def _read_bare_times(readings: list[_Reading]) -> None:
    """`alpha0, alpha7, alpha14` are times; `S01, S02, S03` and `GSM26878` are not."""
    series = defaultdict(list)
    for reading in readings:
        if match := _TRAILING_NUMBER.search(reading.rest):
            series[reading.rest[: match.start()].strip(" _.-")].append((reading, match))
    for stem, members in series.items():
        times = sorted({_time_of(match)[0] for _, match in members})
        counts_up = times == [times[0] + step for step in range(len(times))]
        round_or_exact = all(t % 5 == 0 for t in times) or any(t % 1 for t in times)
        clocklike = not counts_up and (times[0] == 0 or round_or_exact)
        named_like_time = (
            clocklike and not _SERIAL_STEM.fullmatch(stem) if stem else clocklike or times[0] < 100
        )
        if len(times) >= 3 and times[0] < 1000 and named_like_time:
            for reading, match in members:
                reading.time = _time_of(match)[0]
                reading.cut(match)


def _tidy_conditions(readings: list[_Reading]) -> None:
    """Drop the words that every name has, and serial numbers such as the S1 of `S1_wt_0h`."""
    words = [re.findall(r"[^ _]+", reading.rest) for reading in readings]
    uses = Counter(word for name in words for word in set(name))
    serials = {w for w in uses if uses[w] == 1 and _SERIAL.fullmatch(w)}
    unwanted = {word for word in uses if uses[word] == len(readings)}
    if all(serials.intersection(name) for name in words):
        unwanted |= serials
        for reading, name in zip(readings, words, strict=True):
            reading.replicate = reading.replicate or min(serials.intersection(name))
    for reading, name in zip(readings, words, strict=True):
        reading.rest = " ".join(word for word in name if word not in unwanted)
