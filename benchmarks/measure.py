"""Timing, and printing the results."""

import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from subprocess import DEVNULL, CalledProcessError

import psutil


def timed[Result](
    work: Callable[[], Result], repeats: int = 1, clock: Callable[[], float] = time.perf_counter
) -> tuple[float, Result]:
    """The seconds of the quickest repeat, and the last result."""
    seconds = []
    for _ in range(repeats):
        start = clock()
        result = work()
        seconds.append(clock() - start)
    return min(seconds), result


def print_table(title: str, rows: Iterable[Mapping[str, object]]) -> None:
    print(f"\n### {title}\n")
    for position, row in enumerate(rows):
        if not position:
            print("| " + " | ".join(row) + " |\n|" + " --- |" * len(row))
        print("| " + " | ".join(map(_cell, row.values())) + " |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return str(value)


def as_process(command: Sequence[object]) -> tuple[float, float]:
    """A command's seconds, and the most GB that it and its children held at once."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=DEVNULL, stderr=DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):  # a process ended while it was being looked at
            family = process, *process.children(recursive=True)
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.05)
    if process.returncode:
        raise CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - start, peak / 1e9


def command(*arguments: object) -> list[object]:
    return [sys.executable, "-m", "clustagree_core", *arguments]
