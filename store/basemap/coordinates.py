"""Reads a row's coordinates, however they are spelled."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress

from pipelines.errors import KaimuError
from pipelines.taiwan.regions import is_in_taiwan
from store.basemap.cells import Point
from store.basemap.columns import quoted

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
_DEGREES = re.compile(
    r"""[NE]? ?(\d{1,3}(?:[.,]\d+)?) ?(?:° ?(?:(\d\d?)['′] ?(?:(\d\d?(?:\.\d+)?)["′]{1,2})?)?)? ?[NE]?"""
)
_LONGEST = 200
# No angle is as large, and every easting and northing in Taiwan is larger.
_METRES = 10_000


class UnusablePositionError(ValueError):
    pass


class PointReader:
    def __init__(self, crs: str | None) -> None:
        self._to_degrees = None
        if crs:
            # Few files need it, and it is slow to import.
            import pyproj

            try:
                self._to_degrees = pyproj.Transformer.from_crs(crs, "OGC:CRS84", always_xy=True)
            except pyproj.exceptions.ProjError:
                raise KaimuError(f"{crs} is not a reference system; TWD97 in metres is EPSG:3826") from None

    def read(self, fields: Mapping[str, str]) -> Point | None:
        """None where the row has no coordinates, or zeros in their place."""
        columns = [fields.get("lon", ""), fields.get("lat", "")]
        if "point" not in fields:
            return self._read_pair(columns)
        # A GIS keeps x and y in metres beside a geometry in degrees.
        with suppress(UnusablePositionError):
            if point := self._read_pair(columns):
                return point
        return self._read_pair(_NUMBER.findall(fields["point"][:_LONGEST].rpartition("(")[2])[:2])

    def _read_pair(self, written: list[str]) -> Point | None:
        if not any(written):
            return None
        try:
            first, second = map(_number, written)
        except ValueError:
            raise UnusablePositionError(f"the coordinates {quoted(written)} are not two numbers") from None
        if not first and not second:
            return None
        # Taiwan's latitudes and longitudes do not overlap, so either order is unambiguous.
        for x, y in ((first, second), (second, first)):
            lon, lat = self._to_degrees.transform(x, y) if self._to_degrees else (x, y)
            if is_in_taiwan(lat, lon):
                return round(lat, 7), round(lon, 7)
        in_metres = not self._to_degrees and min(first, second) > _METRES
        advice = "; if they are TWD97 in metres, give --crs EPSG:3826" if in_metres else ""
        raise UnusablePositionError(f"the coordinates {quoted(written)} are not in Taiwan{advice}")


def _number(text: str) -> float:
    """Takes decimal commas, 25.03°N and 25°02'01" too."""
    try:
        return float(text)
    except ValueError:
        found = _DEGREES.fullmatch(unicodedata.normalize("NFKC", text[:_LONGEST]))
        if not found:
            raise
    degrees, minutes, seconds = (float(part.replace(",", ".")) for part in found.groups("0"))
    return degrees + minutes / 60 + seconds / 3600
