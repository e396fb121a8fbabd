"""The road-position model and its file."""

from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelines.model_files import load_model, save_model
from pipelines.positions.lines import Line

MODEL = "positions"
#: Positions are stored on a grid of this many metres.
_GRID = 4
NO_LINE = Line([], [])


class Way(NamedTuple):
    """A road section, hamlet or lane in one district. Its lines are empty where numbers say nothing."""

    centre: complex
    even: Line = NO_LINE
    odd: Line = NO_LINE


class RoadModel:
    """Ways by name, county and district included. A district is there too, with only a centre."""

    def __init__(self, models: Path | None) -> None:
        model = load_model(models, MODEL)
        names: list[str] = model.header["names"].split()
        self._districts: list[str] = model.header["districts"]
        self._rows = dict(zip(names, range(len(names)), strict=True))
        self._centres = _decode(model.arrays["centres"])
        self._points = _decode(model.arrays["points"])
        self._numbers = model.arrays["numbers"]
        self._first_knots = np.concatenate([[0], np.cumsum(model.arrays["knot_counts"], dtype=np.int64)])
        self.way = lru_cache(maxsize=len(names))(self._read_way)

    def districts_of(self, county: str) -> list[str]:
        return [district for district in self._districts if district.startswith(county)]

    def outline(self) -> tuple[list[str], NDArray[np.complex128], NDArray[np.complex128], NDArray[np.int64]]:
        """For drawing: the ways' names and centres, all knots, and where each line starts among them."""
        return list(self._rows), self._centres, self._points, self._first_knots

    def _read_way(self, name: str) -> Way | None:
        row = self._rows.get(name)
        if row is None:
            return None
        first, middle, last = self._first_knots[2 * row : 2 * row + 3].tolist()
        numbers, points = self._numbers[first:last].tolist(), self._points[first:last].tolist()
        odd = middle - first
        return Way(
            self._centres.item(row), Line(numbers[:odd], points[:odd]), Line(numbers[odd:], points[odd:])
        )


def save_ways(out: Path, ways: dict[str, Way], districts: list[str]) -> None:
    names = sorted(ways)
    lines = [line for name in names for line in (ways[name].even, ways[name].odd)]
    save_model(
        out,
        MODEL,
        {"names": " ".join(names), "districts": districts},
        centres=_encode([ways[name].centre for name in names]),
        points=_encode(list(chain.from_iterable(line.points for line in lines))),
        numbers=np.array(list(chain.from_iterable(line.numbers for line in lines)), np.uint16),
        knot_counts=np.array([len(line.numbers) for line in lines], np.uint16),
    )


def _encode(points: list[complex]) -> NDArray[np.int32]:
    """Steps from each point to the next, which are small and so compress well."""
    grid = np.array(points, np.complex128) / _GRID
    return np.asarray(np.diff(np.rint([grid.real, grid.imag]), prepend=0), np.int32)


def _decode(steps: NDArray[np.int32]) -> NDArray[np.complex128]:
    east, north = np.cumsum(steps, axis=1) * _GRID
    return np.asarray(east + 1j * north, np.complex128)
