"""Parses and locates a list of addresses."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pipelines.addresses.finder import AddressFinder
from pipelines.addresses.records import Address
from pipelines.positions.geometry import to_degrees
from pipelines.positions.locator import Locator

Row = dict[str, str | float | None]
_NO_ADDRESS = Address()


class Geocoder:
    def __init__(self, models: Path | None = None) -> None:
        self._finder = AddressFinder(models)
        self._locator = Locator(models)

    def rows(self, lines: Iterable[str]) -> Iterator[Row]:
        """One row for each line, in order, so that the result can be laid beside the input."""
        for line in lines:
            address = self._finder.parse(line) or _NO_ADDRESS
            estimate = self._locator.estimate(address)
            lat, lon = to_degrees(estimate[0]) if estimate else (None, None)
            yield {
                "address": str(address) or None,
                "county": address.county,
                "district": address.district,
                "village": address.village,
                "road": address.road,
                "section": address.section,
                "locality": address.locality,
                "lane": address.lane,
                "alley": address.alley,
                "number": address.number,
                "floor": address.floor,
                "unit": address.unit,
                "postcode": address.postcode,
                "lat": lat,
                "lon": lon,
                "geo_precision": estimate[1] if estimate else None,
            }
