"""Gives each place on a page a position."""

from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path

from pipelines.positions.geometry import to_degrees
from pipelines.positions.locator import Estimate, Locator
from pipelines.positions.map_links import OFFSET, PagePoint, page_points
from pipelines.records import Pair, PairedPage, Position

#: How near, in metres, a page's coordinates must be to the model's estimate to agree with the address.
AGREEMENT = {"interpolated": 150, "road": 1500, "district": 8000}
#: Only this many coordinates after the start of a place's section are considered.
_MOST_POINTS = 8


class PositionReader:
    def __init__(self, models: Path | None = None) -> None:
        self._locator = Locator(models)

    def __call__(self, pages: Sequence[PairedPage]) -> list[list[Position | None]]:
        return [self._read(page) for page in pages]

    def _read(self, paired: PairedPage) -> list[Position | None]:
        page = paired.page
        points = page_points(page) if page.links or page.json_ld else []
        return [self._position(pair, points) for pair in paired.pairs]

    def _position(self, pair: Pair, points: list[PagePoint]) -> Position | None:
        estimate = self._locator.estimate(pair.address.address)
        if not estimate:
            return None
        point, precision = estimate
        if points and (stated := _agreeing(_points_of(pair, points), estimate)):
            return Position(*to_degrees(stated.point), "house" if stated.exact else "road", "page")
        # A district's centre is no place for a shop's pin.
        return None if precision == "district" else Position(*to_degrees(point), precision, "road_model")


def _points_of(pair: Pair, points: list[PagePoint]) -> list[PagePoint]:
    """Those in the place's section, and those on a statement of its address, such as a line from JSON-LD."""
    found = []
    for start, end in (
        pair.section,
        *((statement.start, statement.end) for statement in pair.statements[:4]),
    ):
        first = bisect_left(points, start, key=OFFSET)
        found += [point for point in points[first : first + _MOST_POINTS] if point.offset <= end]
    return found


def _agreeing(points: list[PagePoint], estimate: Estimate) -> PagePoint | None:
    expected, precision = estimate
    near = [point for point in points if abs(point.point - expected) <= AGREEMENT[precision]]
    if precision == "interpolated":
        return min(
            (point for point in near if point.exact),
            key=lambda point: abs(point.point - expected),
            default=None,
        )
    # The model is too rough here to choose between two places, so the page must give only one.
    if any(abs(point.point - near[0].point) > AGREEMENT["interpolated"] for point in near):
        return None
    return max(near, key=lambda point: point.exact, default=None)
