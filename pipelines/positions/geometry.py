"""A flat map of Taiwan in metres. Points are complex numbers: east is real, north imaginary."""

_METRES_PER_DEGREE_NORTH = 110_750
# True at 24°N, and within 1.5% from Hengchun to Keelung.
_METRES_PER_DEGREE_EAST = 101_750
_ORIGIN_LAT, _ORIGIN_LON = 24, 121


def to_point(lat: float, lon: float) -> complex:
    return complex(
        (lon - _ORIGIN_LON) * _METRES_PER_DEGREE_EAST, (lat - _ORIGIN_LAT) * _METRES_PER_DEGREE_NORTH
    )


def to_degrees(point: complex) -> tuple[float, float]:
    """Latitude and longitude, to five decimals: about a metre."""
    lat = _ORIGIN_LAT + point.imag / _METRES_PER_DEGREE_NORTH
    lon = _ORIGIN_LON + point.real / _METRES_PER_DEGREE_EAST
    return round(lat * 1e5) / 1e5, round(lon * 1e5) / 1e5
