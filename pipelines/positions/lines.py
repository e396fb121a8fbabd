"""One side of a road as a function from house number to position."""

from bisect import bisect_left
from typing import NamedTuple

#: How many numbers past its last knot a line is continued, and how many metres a number may take there.
_OVERRUN_NUMBERS, _OVERRUN_PACE = 40, 5.0


class Line(NamedTuple):
    #: The knots, in rising order of number.
    numbers: list[int]
    points: list[complex]

    def covers(self, number: int) -> bool:
        numbers = self.numbers
        return bool(numbers) and numbers[0] - _OVERRUN_NUMBERS <= number <= numbers[-1] + _OVERRUN_NUMBERS

    def at(self, number: int) -> tuple[complex, complex]:
        """The position of a number, and the step from there to the next number."""
        numbers, points = self
        if len(numbers) == 1:
            return points[0], 0j
        after = bisect_left(numbers, number, 1, len(numbers) - 1)
        step = (points[after] - points[after - 1]) / (numbers[after] - numbers[after - 1])
        if numbers[0] <= number <= numbers[-1]:
            return points[after] + step * (number - numbers[after]), step
        end = 0 if number < numbers[0] else -1
        if abs(step) > _OVERRUN_PACE:
            step *= _OVERRUN_PACE / abs(step)
        overrun = max(-_OVERRUN_NUMBERS, min(number - numbers[end], _OVERRUN_NUMBERS))
        return points[end] + step * overrun, step
