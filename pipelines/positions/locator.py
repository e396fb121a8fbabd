"""Estimates where an address is from the road-position model."""

from pathlib import Path

from pipelines.addresses.records import Address, leading_number
from pipelines.positions.geometry import to_degrees
from pipelines.positions.lines import Line
from pipelines.positions.model import RoadModel, Way
from pipelines.records import GeoPrecision, Position

Estimate = tuple[complex, GeoPrecision]

#: How far a door in a lane is from the road, in metres: a start, a pace for each number, and a limit.
_LANE_START, _LANE_PACE, _LANE_DEPTH = 12.0, 2.5, 200.0
#: Along a border, each district's side of a road gives nearly the same place.
_SAME_PLACE = 200.0
#: Further than this from a district's centre, a road of the same name is some other road.
_NEXT_DOOR = 2500.0
_URBAN_WAYS = ("路", "街", "道", "段")


class Locator:
    def __init__(self, models: Path | None = None) -> None:
        self._model = RoadModel(models)

    def locate(self, address: Address) -> Position | None:
        """The model's best position, down to a district's centre. None if that too is in doubt."""
        estimate = self.estimate(address)
        return Position(*to_degrees(estimate[0]), estimate[1], "road_model") if estimate else None

    def estimate(self, address: Address) -> Estimate | None:
        if not address.county:
            return None
        if not address.district:
            return self._in_any_district(address.county, address)
        area = address.county + address.district
        if estimate := self._in_district(area, address):
            return estimate
        # An unknown lane or estate off a known road, or an unknown hamlet in a known village.
        for wider in (address._replace(locality=None).way if address.locality else None, address.village):
            if wider and (way := self._model.way(area + wider)):
                return way.centre, "road"
        district = self._model.way(area)
        if not district:
            return None
        # Near a border, writers often name the district next door.
        nearby = self._in_any_district(address.county, address) if address.way.endswith(_URBAN_WAYS) else None
        if nearby and abs(nearby[0] - district.centre) < _NEXT_DOOR:
            return nearby[0], "road"
        return district.centre, "district"

    def _in_district(self, area: str, address: Address) -> Estimate | None:
        name = address.way
        way = self._model.way(area + name) if name else None
        house = leading_number(address.alley or address.number)
        if not address.lane:
            return _along(way, house) if way else None
        if (
            house is not None
            and (lane := self._model.way(f"{area}{name}{address.lane}巷"))
            and lane.odd.covers(house)
        ):
            return lane.odd.at(house)[0], "interpolated"
        return _along(way, leading_number(address.lane), _depth(house)) if way else None

    def _in_any_district(self, county: str, address: Address) -> Estimate | None:
        estimates = (self._in_district(area, address) for area in self._model.districts_of(county))
        found = [estimate for estimate in estimates if estimate]
        points = [point for point, precision in found if precision == "interpolated"]
        if points and all(abs(point - points[0]) < _SAME_PLACE for point in points):
            return sum(points) / len(points), "interpolated"
        return None


def _depth(house: int | None) -> float:
    return min(_LANE_START + _LANE_PACE * house, _LANE_DEPTH) if house else 0.0


def _along(way: Way, number: int | None, depth: float = 0.0) -> Estimate:
    """The place of a number on its own side of the way, and from there `depth` metres away from the road."""
    if number is None:
        return way.centre, "road"
    side, opposite = (way.odd, way.even) if number % 2 else (way.even, way.odd)
    if side.covers(number):
        point, step = side.at(number)
        return point + depth * _outwards(point, step, opposite, number) if depth else point, "interpolated"
    if opposite.covers(number):
        # The two sides keep only roughly in step.
        return opposite.at(number)[0], "road"
    line = side if side.numbers else opposite
    return line.at(number)[0] if line.numbers else way.centre, "road"


def _outwards(point: complex, step: complex, opposite: Line, number: int) -> complex:
    """A metre at right angles to the road, away from its other side; nothing if that side is unknown."""
    if not step or not opposite.numbers:
        return 0j
    left = 1j * step / abs(step)
    return -left if ((opposite.at(number)[0] - point) / left).real > 0 else left
