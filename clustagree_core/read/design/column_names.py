"""Guess the sample sheet from column names such as `wt_15_r2`, `30min` or `KO_1`.

When in doubt a column stands alone, without a time: nothing is then averaged or interpolated.
Numbers that may be times, but lack the evidence, get a caution.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from clustagree_core._support.wording import Caution, listed
from clustagree_core.read.design.design import Design, Sample
from clustagree_core.read.design.name_cores import name_cores, split_serials
from clustagree_core.read.design.times import (
    GAP,
    NUMBER,
    WITH_PREFIX,
    WITH_UNIT,
    could_be_schedule,
    in_one_unit,
    may_be_serials,
    meaning_of_m,
    time_of,
)

_NAMED_REPLICATE = re.compile(
    rf"(?:bio|tech)?{GAP}(?<!st)(?:replicate|rep){GAP}(\d+|[a-h])(?![a-z\d])",
    re.I,
)
_SHORT_REPLICATE = re.compile(r"(?<![a-z])b?r(\d+)(?![a-z\d])", re.I)
_TRAILING_INDEX = re.compile(r"(?<!\d)(\d{1,2})$|(?<=[ _.\d-])([a-h])$", re.I)
_TRAILING_NUMBER = re.compile(rf"{NUMBER}$")
_CAPITAL_UNIT = re.compile(rf"(?<![^ _-]){NUMBER}[DWM](?![^ _-])")
_STAGE = re.compile(rf"(?<![^ _-])(E|P){NUMBER}$")  # days of the embryo, and after birth
_SERIAL_STEM = re.compile(
    r"(?<![a-z])(?:s|sample|patient|pt|p|subject|mouse|donor|id|run|col|column)$|^[cfv]$", re.I
)
_ENDS_IN_GROUP = re.compile(
    r"(?<![a-z])(?:wt|ko|mut|mutant|ctrl|ctl|control|mock|(?:un)?treated|vehicle|dmso|normal)$",
    re.I,
)
_ENDS_IN_FACTOR = re.compile(
    r"(?:stage|phase|dose|conc|level|grade|passage|fraction|zone|region|section|type|group|cluster"
    r"|cond|condition|treatment|drug|strain|line|(?<![a-z])(?:ph|day|week|time|tp))$",
    re.I,
)
_ENDS_IN_AMOUNT = re.compile(r"(?:dose|conc|fraction|passage|temp|(?<![a-z])(?:ph|moi))$", re.I)
_MANY_REPLICATES = 10
_MOST = 0.6
_MOST_NAMES = 20_000


@dataclass
class _Reading:
    name: str
    core: str
    rest: str  # what is left of the name; in the end, the condition
    time: float | None = None
    unit: str = ""
    replicate: str = ""
    may_be_time: bool = False

    def cut(self, match: re.Match[str]) -> None:
        self.rest = f"{self.rest[: match.start()]} {self.rest[match.end() :]}".strip(" _.,-")


def read_names(names: Sequence[str]) -> tuple[Design, list[str]]:
    """The design, and cautions about what the names leave open."""
    if len(names) > _MOST_NAMES:  # cells or genes, and no experiment's samples
        return Design.unordered(list(names)), []
    cores, serials = split_serials(whole := name_cores(names))
    readings = [_Reading(name, core, core) for name, core in zip(names, cores, strict=True)]
    _read_named_replicates(readings)
    _read_dotted_replicates(readings)
    _read_named_times(readings)
    named = any(r.replicate for r in readings) or all(map(_NAMED_REPLICATE.search, names))
    cautions = [] if named else _read_numbered_replicates(readings)
    if all(r.time is None and not r.may_be_time for r in readings):
        _read_bare_times(readings)
    if any(reading.time is not None or reading.replicate for reading in readings):
        _tidy_conditions(readings)
    elif len(set(whole)) == len(names) and 1 in Counter(cores).values():
        return Design.unordered(list(names)), _doubts(readings)
    times, unit = in_one_unit([(reading.time, reading.unit) for reading in readings])
    samples = [
        Sample(r.name, r.rest, time, r.replicate or serial)
        for r, time, serial in zip(readings, times, serials, strict=True)
    ]
    # The parse must keep distinct names distinct, such as `dox-_1` and `dox_1`.
    if len({(s.condition, s.time, s.replicate) for s in samples}) < len(set(cores)):
        return Design.unordered(list(names)), _doubts(readings)
    return Design(tuple(samples), unit), cautions + _doubts(readings)


def _doubts(readings: list[_Reading]) -> list[str]:
    if not (names := [reading.name for reading in readings if reading.may_be_time]):
        return []
    return [
        Caution(
            f"The numbers in {listed(names, most=3)} were not read as times: the names leave it "
            "unsure. If they are times, enter them in the sample sheet, as that decides how gaps "
            "are filled and noise is modelled."
        )
    ]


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
    timed = all(map(WITH_PREFIX.search, suffixes))  # NaCl_0.1 and NaCl_0.2 are doses
    if counted and timed and len(suffixes) > 1 and len(found) >= len(readings) / 2:
        for reading, match in found:
            reading.replicate = match[1]
            reading.cut(match)


def _read_named_times(readings: list[_Reading]) -> None:
    found = _time_matches(readings, 0)
    if may_be_serials({match[0] for _, match in found}):
        found = _time_matches(readings, -1)  # `D1_T24` is a donor, then a time
    # T1, T2, N1, N2 are tumours and normals: a time must be in most names, and vary.
    times = {time_of(match) for _, match in found}
    units = {unit for _, unit in times} - {""}
    untimed = {r.rest for r in readings} - {r.rest for r, _ in found}
    if not units and any(re.fullmatch(r"[a-z]+[ _.-]?\d+", rest, re.I) for rest in untimed):
        return
    if len(found) <= len(readings) * _MOST or len(times) < 2:
        capitals = [(r, match) for r in readings if (match := _CAPITAL_UNIT.search(r.rest))]
        if len({match[0] for _, match in capitals}) > 2:
            _doubt(capitals)
    elif may_be_serials({match[0] for _, match in found}) or (
        "m" in units and len(units) > 1 and not meaning_of_m(units)
    ):
        _doubt(found)
    else:
        for reading, match in found:
            reading.time, reading.unit = time_of(match)
            reading.cut(match)
        for reading in readings:
            if reading.time is None and (
                zero := re.search(r"(?<![^ _-])0(?![^ _-])", reading.rest)
            ):
                reading.time = 0.0
                reading.cut(zero)


def _time_matches(readings: list[_Reading], which: int) -> list[tuple[_Reading, re.Match[str]]]:
    matches = ([*WITH_UNIT.finditer(r.rest)] or [*WITH_PREFIX.finditer(r.rest)] for r in readings)
    return [(r, own[which]) for r, own in zip(readings, matches, strict=True) if own]


def _doubt(found: list[tuple[_Reading, re.Match[str]]]) -> None:
    for reading, _ in found:
        reading.may_be_time = True


def _read_numbered_replicates(readings: list[_Reading]) -> list[str]:
    """`WT_1, WT_2, KO_1, KO_2`, or `0h_a, 0h_b, 2h_a, 2h_b`."""
    groups = defaultdict(list)
    for reading in readings:
        match = _TRAILING_INDEX.search(reading.rest) or re.fullmatch(
            r"(\d+)|([a-h])", reading.rest, re.I
        )
        # The 1 of `D1` may be a day, so it is no replicate.
        if match and not (reading.may_be_time and re.search(r"[TDd].?\d+$", reading.rest)):
            index = int(match[1]) if match[1] else ord(match[2].lower()) - ord("a") + 1
            groups[reading.rest[: match.start()], reading.time].append((index, reading, match))
    sets = [[index for index, _, _ in members] for members in groups.values()]
    used = set().union(*sets)
    stems = [stem.strip(" _.-") for stem, _ in groups]
    # `cln1, cln2` are two genes and `drug_A, drug_B` two drugs, but `WT1, WT2` is one group.
    means_replicate = any(map(_ENDS_IN_GROUP.search, stems)) or all(
        _is_set_apart(reading, match)
        for members in groups.values()
        for _, reading, match in members
    )
    # `dose_1, dose_2` are two doses, unless `control_1, control_2` are numbered alike.
    levels = [_numbers_a_factor(*members[0][1:]) for members in groups.values() if members[1:]]
    if not (
        len(sets) > 1
        and sum(len(indices) for indices in sets if len(indices) > 1) > len(readings) / 2
        and used == set(range(1, len(used) + 1))
        and means_replicate
        and not all(levels)
    ):
        return []
    for members in groups.values():
        for _, reading, match in members:
            reading.replicate = match[1] or match[2]
            reading.cut(match)
    largest = [reading for _, reading, _ in max(groups.values(), key=len)]
    if len(largest) <= _MANY_REPLICATES or largest[0].time is not None:
        return []
    names = listed([reading.name for reading in largest], most=2)
    return [Caution(f"{names} were read as replicates. If they are not, edit the sample sheet.")]


def _numbers_a_factor(reading: _Reading, index: re.Match[str]) -> bool:
    """Whether the index follows a word such as `dose`, with no time between them."""
    factor = _ENDS_IN_FACTOR.search(reading.rest[: index.start()].strip(" _.-"))
    return bool(factor and re.search(rf"{factor[0]}[ _.-]*{index[0]}(?![^\W_])", reading.core))


def _is_set_apart(reading: _Reading, index: re.Match[str]) -> bool:
    """A number that is a word of its own and no decimal, or the letter of `2h_wt_a` or `2h_A`."""
    stem = reading.rest[: index.start()]
    if index[1]:
        return not re.search(r"(?:[^ _.#-]|\d\.)$", stem)
    if reading.time is None or not reading.core.endswith(index[2]) or stem[-1:].isdigit():
        return False
    before = reading.core[:-1].rstrip(" _.-")
    times = (*WITH_UNIT.finditer(before), *WITH_PREFIX.finditer(before))
    return index[2].islower() or any(time.end() == len(before) for time in times)


def _read_bare_times(readings: list[_Reading]) -> None:
    """`alpha0, alpha7, alpha14` are times; `S01, S02, S03` and `GSM26878` are not."""
    stages = [(r, match) for r in readings if (match := _STAGE.search(r.rest))]
    letters = {match[1] for _, match in stages}
    if "E" in letters and ("P" in letters or len(readings) / 2 < len(stages) < len(readings)):
        # The day of birth, which would join them in one series, depends on the species.
        if could_be_schedule([time_of(match)[0] for _, match in stages]):
            _doubt(stages)
        return
    series = defaultdict(list)
    for reading in readings:
        if match := _TRAILING_NUMBER.search(reading.rest):
            series[reading.rest[: match.start()].strip(" _.-")].append((reading, match))
    sure, possible = [], []
    for stem, members in series.items():
        times = {time_of(match)[0] for _, match in members}
        if len(times) < 3 or min(times) >= 1000 or _ENDS_IN_AMOUNT.search(stem):
            continue
        if not stem:
            if could_be_schedule(times) and max(times) < 20_000:  # two weeks in minutes
                sure += members
            elif min(times) < 100:
                possible += members
        elif times == set(range(len(times))):  # one series is likelier channels or cells
            possible += members if len(series) > 1 else []
        elif could_be_schedule(times):
            # 1.5 and 0.25 are times, but 2.1, 2.2 and 3.1 may be cultures and their replicates.
            plain = 0 in times or all(t % 5 == 0 for t in times)
            plain = plain or any(t % 1 in (0.25, 0.5, 0.75) for t in times)
            if plain and not _SERIAL_STEM.search(stem):
                sure += members
            elif not _SERIAL_STEM.search(stem) or stem == "P":
                possible += members
    if len(sure) > len(readings) / 2:
        for reading, match in sure:
            reading.time = time_of(match)[0]
            reading.cut(match)
    elif len(sure + possible) > len(readings) / 2:
        _doubt(sure + possible)


def _tidy_conditions(readings: list[_Reading]) -> None:
    """Drop the words that every name has."""
    words = [re.findall(r"[^ _]+", reading.rest) for reading in readings]
    uses = Counter(word for name in words for word in set(name))
    for reading, name in zip(readings, words, strict=True):
        reading.rest = " ".join(word for word in name if uses[word] < len(readings))
