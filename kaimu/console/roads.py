"""Sketches Taiwan from the road-position model, so that a map needs no tiles."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kaimu.console.viewport import Viewport, project
from pipelines.addresses.index import districts_by_county
from pipelines.positions.geometry import to_exact_degrees
from pipelines.positions.model import RoadModel

DISTRICT_ZOOM, ROAD_ZOOM, ROAD_NAME_ZOOM = 10, 13, 15
#: Two knots further apart than this many metres may have any bend, or a river, between them.
LONGEST_STROKE = 350
DOT_PIXELS = 4
#: The least distance between labels, across and down.
LABEL_GAP, COUNTY_GAP = complex(84, 34), complex(44, 16)

Points = NDArray[np.complex128]


class Names(NamedTuple):
    """The one to show first comes first."""

    texts: list[str]
    points: Points


class Roads:
    def __init__(self, models: Path | None) -> None:
        names, centres, knots, first_knots = RoadModel(models).outline()
        self._knots, centres = project(*to_exact_degrees(knots)), project(*to_exact_degrees(centres))
        self._dots = np.concatenate([self._knots, centres])
        self._joins_next = np.append(abs(np.diff(knots)) < LONGEST_STROKE, False)
        self._joins_next[first_knots - 1] = False
        longest_first = np.argsort(-np.diff(first_knots[::2]), kind="stable")
        self._counties, self._districts, self._ways = _split_names(
            [names[row] for row in longest_first], centres[longest_first], districts_by_county(models)
        )

    def dots(self, view: Viewport) -> Points:
        """From afar, one dot for each small square that has a road in it."""
        pixels = view.pixels(self._dots) if view.zoom < ROAD_ZOOM else np.empty(0, np.complex128)
        squares: Points = np.unique(np.round(pixels[view.shows(pixels)] / DOT_PIXELS))
        return squares * DOT_PIXELS

    def strokes(self, view: Viewport) -> list[tuple[complex, complex]]:
        """From close by, the rows of house numbers along each side of each road."""
        if view.zoom < ROAD_ZOOM:
            return []
        pixels = view.pixels(self._knots)
        shown = view.shows(pixels)
        starts = np.flatnonzero(self._joins_next & (shown | np.roll(shown, -1)))
        return list(zip(pixels[starts].tolist(), pixels[starts + 1].tolist(), strict=True))

    def labels(self, view: Viewport) -> dict[complex, str]:
        names = self._counties if view.zoom < DISTRICT_ZOOM else self._districts
        names = self._ways if view.zoom >= ROAD_NAME_ZOOM else names
        pixels = view.pixels(names.points)
        least = COUNTY_GAP if names is self._counties else LABEL_GAP
        placed: dict[complex, str] = {}
        for row in np.flatnonzero(view.shows(pixels, -DOT_PIXELS * 4)):
            gaps = (pixels[row] - other for other in placed)
            if all(abs(gap.real) > least.real or abs(gap.imag) > least.imag for gap in gaps):
                placed[pixels[row]] = names.texts[row]
        return placed


def _split_names(
    names: list[str], centres: Points, areas: dict[str, list[str]]
) -> tuple[Names, Names, Names]:
    """Counties, districts and ways, each at the middle of its roads. A way's name begins with its area's."""
    area_of = {county + district: (county, district) for county in areas for district in areas[county]}
    lengths = sorted({len(area) for area in area_of})
    counties: dict[tuple[str, ...], list[int]] = defaultdict(list)
    districts: dict[tuple[str, ...], list[int]] = defaultdict(list)
    ways = {}
    for row, name in enumerate(names):
        for area in filter(None, (area_of.get(name[:length]) for length in lengths)):
            counties[area[:1]].append(row)
            districts[area].append(row)
            if way := name.removeprefix("".join(area)):
                ways[*area, way] = row

    def gathered(rows_of: dict[tuple[str, ...], list[int]]) -> Names:
        keys = sorted(rows_of, key=lambda key: -len(rows_of[key]))
        return Names([key[-1] for key in keys], np.array([centres[rows_of[key]].mean() for key in keys]))

    return (
        gathered(counties),
        gathered(districts),
        Names([key[-1] for key in ways], centres[list(ways.values())]),
    )
