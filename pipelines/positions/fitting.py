"""Fits a line with few knots through the known doors on one side of a road."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelines.positions.lines import Line

#: A knot is added while some door lies further than this from the line, in metres.
TOLERANCE = 12.0
#: A door this far from where its neighbours put it was geocoded wrongly.
_STRAY = 250.0
_NEIGHBOURS = 3


class Doors(NamedTuple):
    """Distinct house numbers in rising order, with their positions."""

    numbers: NDArray[np.int64]
    points: NDArray[np.complex128]

    def where(self, chosen: NDArray[np.bool_]) -> "Doors":
        return Doors(self.numbers[chosen], self.points[chosen])


def median_point(points: NDArray[np.complex128]) -> complex:
    return complex(np.median(points.real), np.median(points.imag))


def without_strays(doors: Doors) -> Doors:
    """Keep the doors that have another close by in both number and place, or lie between their neighbours."""
    points = doors.points
    nearby = np.zeros(len(points), int)
    for shift in range(1, _NEIGHBOURS + 1):
        allowed = _STRAY + 4 * (doors.numbers[shift:] - doors.numbers[:-shift])
        close = abs(points[shift:] - points[:-shift]) < allowed
        nearby[shift:] += close
        nearby[:-shift] += close
    return doors.where(nearby >= 2)


def is_ordered(doors: Doors) -> bool:
    """Whether neighbouring numbers say where a door is. In many hamlets, numbers follow no path."""
    numbers, points = doors
    if len(numbers) < 4:
        return True
    share = (numbers[1:-1] - numbers[:-2]) / (numbers[2:] - numbers[:-2])
    missed_by = np.median(abs(points[:-2] + share * (points[2:] - points[:-2]) - points[1:-1]))
    return bool(missed_by < 100 or missed_by < np.median(abs(points - median_point(points))))


def fit_line(doors: Doors, doors_per_piece: int) -> Line:
    """Choose knots by Douglas-Peucker, at least `doors_per_piece` apart, and place them by least squares."""
    numbers, points = doors
    if len(numbers) < 2:
        return Line(numbers.tolist(), points.tolist())
    knots = numbers[[0, *_bends(doors, 0, len(numbers) - 1, doors_per_piece), -1]]
    weights = np.column_stack([np.interp(numbers, knots, unit) for unit in np.eye(len(knots))])
    return Line(knots.tolist(), np.linalg.solve(weights.T @ weights, weights.T @ points).tolist())


def _bends(doors: Doors, first: int, last: int, spacing: int) -> list[int]:
    numbers, points = doors
    inner = slice(first + spacing, last - spacing + 1)
    if inner.start >= inner.stop:
        return []
    share = (numbers[inner] - numbers[first]) / (numbers[last] - numbers[first])
    errors = abs(points[first] + share * (points[last] - points[first]) - points[inner])
    if errors.max() <= TOLERANCE:
        return []
    bend = inner.start + int(errors.argmax())
    return [*_bends(doors, first, bend, spacing), bend, *_bends(doors, bend, last, spacing)]
