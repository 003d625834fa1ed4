"""Where the features go along a figure's horizontal axis."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.interpret.informative_features import shown_columns
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.prepare.prepared import Prepared
from clustagree_core.present.figures.column_groups import Groups, by_condition, column_groups
from clustagree_core.present.figures.labels import LETTER, LINE, fitted, pixels_of
from clustagree_core.present.figures.style import FAINT, all_plain, axis, time_title
from clustagree_core.present.overviews import overlaid_courses

FEW_COURSES, MOST_TICKS, DIGIT = 3, 40, 7  # a digit's width in pixels
UPRIGHT = 16  # the most letters of a label that stands on end


@dataclass(frozen=True)
class FeatureAxis:
    columns: Ints  # of the prepared values
    positions: Floats
    breaks: Ints  # positions where lines break, between time courses
    settings: dict[str, Any]
    conditions: Groups = ()  # time courses that share one stretch of it
    groups: Groups = ()  # conditions that lie side by side
    depth: int = 0  # the pixels that labels on end take

    @classmethod
    def of(
        cls,
        prepared: Prepared,
        clustering: Clustering | None = None,
        *,
        overlaid: bool = False,
        pixels: int = 230,
    ) -> Self:
        """Time courses have their true spacing. They lie side by side, unless they are overlaid."""
        design = prepared.features
        if not design.ordered:
            return cls._unordered(prepared, shown_columns(prepared, clustering), pixels)

        columns, courses = np.arange(len(design.samples)), design.courses()
        conditions = overlaid_courses(design) if overlaid else ()
        if len(courses) == 1 or conditions:
            ticks = axis(
                time_title(design.time_unit), tickangle=0, **_time_ticks(design.times, pixels)
            )
            return cls(columns, design.times, np.empty(0, int), ticks, conditions)
        positions = columns.astype(float)
        for course in courses:
            times = design.times[course]
            if len(times) > 1:
                positions[course] = np.interp(
                    times, times[[0, -1]], [course.start, course.stop - 1]
                )
        series = [course for course in courses if course.stop - course.start > 1]
        brief = len(courses) > FEW_COURSES
        named = tuple(
            (_course_label(prepared, c, brief), c) for c in (series if brief else courses)
        )
        settings, depth = _named_ticks(named, len(columns), pixels)
        groups = tuple((design.samples[c.start].condition, c) for c in series if len(series) > 1)
        return cls(columns, positions, _breaks(courses), settings, groups=groups, depth=depth)

    @classmethod
    def _unordered(cls, prepared: Prepared, shown: Ints, pixels: int) -> Self:
        columns, room = by_condition(prepared, shown), pixels // LINE
        groups, names = column_groups(prepared, columns, room), prepared.features.names
        singles = tuple((names[column], slice(at, at + 1)) for at, column in enumerate(columns))
        settings, depth = _named_ticks(groups or singles, len(columns), pixels)
        if prepared.items == "samples" and len(columns) > room:
            settings, depth = axis(f"{len(columns)} genes", tickvals=[]), 0
        if groups:
            borders = [part.start - 0.5 for _, part in groups[1:]]
            settings["minor"] = {"tickvals": borders, "showgrid": True, "gridcolor": FAINT}
        positions, breaks = np.arange(len(columns), dtype=float), _breaks([p for _, p in groups])
        return cls(columns, positions, breaks, settings, groups=groups, depth=depth)

    def overlays(self) -> list[tuple[str, slice, Self]]:
        """For each line through a profile: its condition if overlaid, its part, and its axis."""
        return [
            (name, part, replace(self, columns=self.columns[part], positions=self.positions[part]))
            for name, part in self.conditions or [("", slice(None))]
        ]

    def line(self, profile: Floats) -> dict[str, Floats]:
        """The x and y of a trace through `profile`, which has a value for each of `columns`."""
        x, y = (np.insert(part, self.breaks, np.nan) for part in (self.positions, profile))
        return {"x": x, "y": y}

    def band(self, low: Floats, high: Floats) -> dict[str, Floats]:
        """The outline of the area between two profiles, one closed shape for each course."""
        pieces = np.split(np.arange(len(self.positions)), self.breaks)
        x = [np.r_[self.positions[at], self.positions[at[::-1]], np.nan] for at in pieces]
        y = [np.r_[high[at], low[at[::-1]], np.nan] for at in pieces]
        return {"x": np.concatenate(x), "y": np.concatenate(y)}


def value_title(prepared: Prepared) -> str:
    return "Standardised expression" if prepared.standardized else "Expression"


def _breaks(parts: list[slice]) -> Ints:
    """A lone column stays joined to its neighbours: a line through one point would not show."""
    lines = [part for part in parts if part.stop - part.start > 1]
    return np.array([b.start for a, b in pairwise(lines) if a.stop == b.start], int)


def _named_ticks(named: Groups, columns: int, pixels: int) -> tuple[dict[str, Any], int]:
    """An axis with as many of the names as have room, on end if need be, and their depth."""
    middles = np.array([(part.start + part.stop - 1) / 2 for _, part in named])
    places = middles * pixels / columns
    room = int(np.diff(places).min(initial=pixels)) // LETTER
    names = fitted((name for name, _ in named), max(room, UPRIGHT))
    level, shown = max(map(len, names)) <= room, [0]
    for at, place in enumerate(places):
        if place - places[shown[-1]] >= (1 if level else LINE - 2):
            shown.append(at)
    texts = all_plain(names[at] for at in shown)
    ticks = axis(tickvals=middles[shown], ticktext=texts, tickangle=0 if level else -90)
    return ticks | {"showgrid": False}, 0 if level else pixels_of(names)


def _time_ticks(times: Floats, pixels: int) -> dict[str, Any]:
    """A tick at each time that was measured, and a label on as many as have room."""
    distinct = np.unique(times)
    texts = [f"{time:g}" for time in distinct]
    places = (distinct - distinct[0]) / np.ptp(distinct) * pixels
    widths = DIGIT * np.array(list(map(len, texts))) + 4
    if (np.diff(places) >= (widths[1:] + widths[:-1]) / 2).all():
        return {"tickvals": distinct, "ticktext": texts}
    labelled = [0]
    for at, place in enumerate(places):
        if place - places[labelled[-1]] >= widths.max() + 2:
            labelled.append(at)
    shown = list(range(len(texts))) if len(texts) <= MOST_TICKS else labelled
    return {"tickvals": distinct[shown], "ticktext": [texts[at] * (at in labelled) for at in shown]}


def _course_label(prepared: Prepared, course: slice, brief: bool) -> str:
    design = prepared.features
    first, last = design.samples[course.start], design.samples[course.stop - 1]
    if first is last or brief:
        return first.name if first is last else first.condition
    return f"{first.condition} {first.time:g}–{last.time:g} {design.time_unit}".strip()
