"""A grid over the map, for finding the rows that have a position but no street door."""

from pipelines.positions.geometry import to_point

#: Latitude, then longitude.
Point = tuple[float, float]

#: Two pins of one shop are rarely further apart, and two branches of one chain rarely nearer.
NEAR_METRES = 100
# Cells are twice that wide, so these four corners reach every cell near a point.
_CORNERS = [complex(east, north) * NEAR_METRES for east in (-1, 1) for north in (-1, 1)]


def cell_key(point: Point) -> int:
    return _key(to_point(*point))


def cells_near(point: Point) -> set[int]:
    centre = to_point(*point)
    return {_key(centre + corner) for corner in _CORNERS}


def metres_between(one: Point, other: Point) -> float:
    return abs(to_point(*one) - to_point(*other))


def _key(spot: complex) -> int:
    """Far smaller than the digests that are doors' keys, so that one column can hold both."""
    return int(spot.real // (2 * NEAR_METRES)) * 100_000 + int(spot.imag // (2 * NEAR_METRES))
