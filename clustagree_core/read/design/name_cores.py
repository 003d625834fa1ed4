"""The part of samples' names that tells them apart: `ctl_1` of `[1] ctl_1.raw.PG.Quantity`."""

import re
from collections import Counter
from collections.abc import Sequence

from clustagree_core.read.design.times import UNIT, counts_up, parse_time
from clustagree_core.read.names import FILE_ENDINGS, shared_ends, unnumbered

_REPEATED_NAME = re.compile(r" \(\d+\)$")  # as the reader numbers them
_PATH = re.compile(r"\\|^[.~]*/|/.*\.[A-Za-z]\w*$")  # not `p53+/-`
_HOURS_AND_MINUTES = re.compile(r"(\d+)h(15|20|30|40|45)(?:min|m)?(?![a-z\d])", re.I)
_SPELLED_POINT = re.compile(r"(?<=\d)p(?=\d+(?:h|d|min))")  # 0p5h
_SERIALS = [
    re.compile(pattern, re.I)
    for pattern in (
        r"_(?:slot\d+-\d+|s\d-[a-h]\d+)_\d+_\d+(?!\d)",  # Bruker's position and run
        r"\bf\d+: (?:1[23]\d[nc]?, )?",  # Proteome Discoverer's file and channel
        r"(?<![^ _])(?:s|sample|lib|gsm|[sed]rr)\d+(?![^ _])",
    )
]
_RUN_ORDER = re.compile(rf"^\d+(?=[ _-](?!(?:{UNIT.pattern})(?![a-z])))", re.I)


def name_cores(names: Sequence[str]) -> list[str]:
    """Without paths, endings, and the words that all names begin or end with."""
    cores = [_REPEATED_NAME.sub("", name) for name in unnumbered(names)]
    if all(map(_PATH.search, cores)):
        files = [re.split(r"[/\\]", core)[-1] for core in cores]
        distinct = len(set(files)) == len(set(cores))
        cores = files if distinct else [re.sub(r"[/\\]", "_", core) for core in cores]
    return _without_shared([_respelled(FILE_ENDINGS.sub("", core)) for core in cores])


def split_serials(cores: list[str]) -> tuple[list[str], list[str]]:
    """The names without numbers such as the S1 of `S1_wt_0h`; and those numbers, or blanks."""
    for pattern in (*_SERIALS, _RUN_ORDER):
        serials = [match[0] for core in cores if (match := pattern.search(core))]
        if len(set(serials)) < len(cores) or (pattern is _RUN_ORDER and not _is_order(serials)):
            continue
        rests = [pattern.sub(" ", core, count=1).strip(" _-") for core in cores]
        if len(set(rests)) > 1 and all(re.search(r"[^\W\d_]", rest) for rest in rests):
            return _without_shared(rests), [serial.strip(" _:,") for serial in serials]
    return cores, [""] * len(cores)


def _is_order(numbers: list[str]) -> bool:
    return len(numbers) > 3 and min(map(int, numbers)) == 1 and counts_up([*map(int, numbers)])


def _respelled(name: str) -> str:
    name = re.sub(r"(?i)time[ _.-]point", "timepoint", _SPELLED_POINT.sub(".", name))
    return _HOURS_AND_MINUTES.sub(lambda at: f"{int(at[1]) + int(at[2]) / 60:g}h", name)


def _without_shared(names: list[str]) -> list[str]:
    """A shared word stays if it says what a number is, as in `Day 1` and `2 h`."""
    heads, tails = shared_ends(names)
    tail = tails.pop()
    unit = re.match(r"(?!\.d\b)[ _.-]([^\W\d_]+)(?![^\W_])", tail)  # `.d` is Bruker's ending
    if unit and UNIT.fullmatch(unit[1]):
        tail = tail[unit.end() :]
    head = heads.pop()
    numbered = any(re.match(r"-?\d", name[len(head) :]) for name in names)
    if heads and numbered and any(map(str.isalpha, head[len(heads[-1]) :])):
        head = heads.pop()
    cores = [name.removeprefix(head).removesuffix(tail) for name in names]
    # A time that never changes, such as the gradient's, would hide one that does.
    uses = Counter(word for core in cores for word in set(re.findall(r"[^ _]+", core)))
    fixed = {w for w in uses if uses[w] == len(cores) and (parse_time(w) or (0, ""))[1]}
    return [
        re.sub(r"[^ _]+", lambda word: "" if word[0] in fixed else word[0], core).strip(" _")
        for core in cores
    ]
