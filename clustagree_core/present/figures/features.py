"""Where the features go along a figure's horizontal axis."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.interpret.informative_features import shown_columns
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.prepare.prepared import Prepared
from clustagree_core.present.figures.style import all_plain, axis, plain, shortened, time_title
from clustagree_core.present.overviews import overlaid_courses

FEW_COURSES, MOST_TICKS, DIGIT = 3, 40, 7  # a digit's width in pixels


@dataclass(frozen=True)
class FeatureAxis:
    columns: Ints  # of the prepared values
    positions: Floats
    breaks: Ints  # positions where lines break, between time courses
    settings: dict[str, Any]
    conditions: tuple[tuple[str, slice], ...] = ()  # time courses that share one stretch of it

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
            columns = shown_columns(prepared, clustering)
            few = len(columns) <= 24
            names = all_plain(design.names[column] for column in columns)
            settings = axis(tickvals=np.arange(len(columns)), ticktext=names, tickangle=-90)
            if not few:
                across = "genes" if prepared.items == "samples" else "columns"
                settings = axis(f"{len(columns)} {across}", tickvals=[])
            return cls(columns, np.arange(len(columns), dtype=float), np.empty(0, int), settings)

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
        named, crowded = (series, True) if len(courses) > FEW_COURSES else (courses, False)
        settings = axis(
            tickvals=[(course.start + course.stop - 1) / 2 for course in named],
            ticktext=[_course_label(prepared, course, brief=crowded) for course in named],
            tickangle=-90 if crowded else None,
            showgrid=False,
        )
        # A lone column stays joined to its neighbours: a line through one point would not show.
        breaks = [later.start for earlier, later in pairwise(series) if earlier.stop == later.start]
        return cls(columns, positions, np.array(breaks, int), settings)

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


def _course_label(prepared: Prepared, course: slice, *, brief: bool) -> str:
    design = prepared.features
    first, last = design.samples[course.start], design.samples[course.stop - 1]
    if first is last or brief:
        return plain(shortened(first.name if first is last else first.condition, 12))
    return plain(f"{first.condition} {first.time:g}–{last.time:g} {design.time_unit}".strip())
