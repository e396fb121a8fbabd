"""A flat map of Taiwan in metres. Points are complex numbers: east is real, north imaginary."""

from typing import Any

_METRES_PER_DEGREE_NORTH = 110_750
# True at 24°N, and within 1.5% from Hengchun to Keelung.
_METRES_PER_DEGREE_EAST = 101_750
_ORIGIN_LAT, _ORIGIN_LON = 24, 121


def to_point(lat: float, lon: float) -> complex:
    return complex(
        (lon - _ORIGIN_LON) * _METRES_PER_DEGREE_EAST, (lat - _ORIGIN_LAT) * _METRES_PER_DEGREE_NORTH
    )


def to_exact_degrees(points: Any) -> tuple[Any, Any]:
    """Latitude and longitude, of one point or of an array of them."""
    lat = _ORIGIN_LAT + points.imag / _METRES_PER_DEGREE_NORTH
    return lat, _ORIGIN_LON + points.real / _METRES_PER_DEGREE_EAST


def to_degrees(point: complex) -> tuple[float, float]:
    """Latitude and longitude, to five decimals: about a metre."""
    lat, lon = to_exact_degrees(point)
    return round(lat * 1e5) / 1e5, round(lon * 1e5) / 1e5
