"""Finds the few rows of the base map that a place could be, however large the map is."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select

from pipelines.addresses.records import Address
from pipelines.matching.keys import door_key, name_key, street_key
from pipelines.matching.listing import Listing
from pipelines.matching.names import fold
from store.basemap.cells import NEAR_METRES, Point, cells_near, metres_between
from store.places.batches import for_keys, has_key
from store.places.entries import address_from
from store.places.models import address_finder, locator, matcher
from store.schema.basemap import base_places
from store.schema.places import places

PLACE_COLUMNS = (
    *places.c["id", "name", "aliases", "phone", "status", "address_parts", "former_addresses", "lat", "lon"],
    places.c.geo_precision.label("precision"),
)
#: A row whose address names no county is another county's namesake if its pin is this far off.
FAR_METRES = 5000
_EXACT = ("house", "interpolated")
_NOT_DIGIT = re.compile(r"\D+")
# Enough of a phone number to tell it from others, and present whether or not the area code is.
_PHONE_DIGITS = 7
_KEYS = ("site_key", "street_key", "name_key")
_LOOKUPS = {
    key: select(base_places.c[key].label("key"), *base_places.c["id", "name", "aliases", "address", "phone"])
    .add_columns(*base_places.c["county", "lat", "lon"])
    .where(has_key(base_places.c[key]))
    for key in _KEYS
}


class Candidate(NamedTuple):
    place_id: str
    base_id: str
    pair: tuple[Listing, Listing]
    at_former_address: bool
    #: Both state the same street door.
    at_door: bool


class _Site(NamedTuple):
    """Where a place is, or once was."""

    place_id: str
    listing: Listing
    point: Point | None
    is_former: bool
    door: int
    cells: set[int]
    streets: set[int]
    #: Set for a shop that has moved from no stated address.
    name: int | None


class CandidateFinder:
    def __init__(self, connection: Connection, batch: Sequence[Row[Any]], models: Path | None) -> None:
        self._models = models
        self._sites = [site for place in batch for site in self._sites_of(place)]
        wanted = {
            "site_key": {key for site in self._sites for key in (site.door, *site.cells)},
            "street_key": {key for site in self._sites for key in site.streets},
            "name_key": {site.name for site in self._sites if site.name},
        }
        self._rows: defaultdict[int | None, list[Row[Any]]] = defaultdict(list)
        for column, keys in wanted.items():
            for row in for_keys(connection, _LOOKUPS[column], keys):
                self._rows[row.key].append(row)

    def __iter__(self) -> Iterator[Candidate]:
        for site in self._sites:
            yield from self._by_address(site)
            yield from self._by_position(site)
            yield from self._by_name(site)

    def _sites_of(self, place: Row[Any]) -> Iterator[_Site]:
        names = (place.name, *place.aliases)
        for number, parts in enumerate((place.address_parts, *place.former_addresses)):
            address = address_from(parts)
            pin = locator(self._models).locate(address) if number else place
            point = (pin.lat, pin.lon) if pin and pin.lat else None
            from_nowhere = place.status == "moved" and not place.former_addresses
            yield _Site(
                place.id,
                Listing(place.name, address, names[1:], place.phone),
                point,
                is_former=number > 0,
                door=door_key(address),
                cells=cells_near(point) if pin and point and pin.precision in _EXACT else set(),
                streets={street_key(name, address) for name in names},
                name=name_key(place.name, address) if from_nowhere else None,
            )

    def _by_address(self, site: _Site) -> Iterator[Candidate]:
        ours = site.listing.address
        rows = {row.id: row for key in (site.door, *site.streets) for row in self._rows.get(key, ())}
        for row in rows.values():
            if _could_be_in_county(row, site) and (address := self._address_of(row)):
                yield _candidate(site, row, address, site.is_former, ours.may_be_same_door(address))

    def _by_position(self, site: _Site) -> Iterator[Candidate]:
        """A row with only a pin is taken to stand at the place's door, so that the names decide."""
        rows = [row for key in site.cells for row in self._rows.get(key, ())]
        for row in rows:
            near = site.point and metres_between(site.point, (row.lat, row.lon)) <= NEAR_METRES
            if near and _names_overlap(site.listing, row):
                yield _candidate(site, row, site.listing.address, site.is_former, False)

    def _by_name(self, site: _Site) -> Iterator[Candidate]:
        """Only a lone namesake will do: a wrong id would move another shop's pin."""
        rows = self._rows.get(site.name, [])
        if len(rows) == 1 and (address := self._address_of(rows[0])):
            elsewhere = not site.listing.address.may_be_same_door(address)
            if elsewhere and matcher(self._models).names_one_shop(
                site.listing, Listing(rows[0].name, address)
            ):
                yield _candidate(site, rows[0], site.listing.address, True, False)

    def _address_of(self, row: Row[Any]) -> Address | None:
        return address_finder(self._models).parse(row.address) if row.address else None


def _could_be_in_county(row: Row[Any], site: _Site) -> bool:
    if row.county and site.listing.address.county:
        return bool(row.county == site.listing.address.county)
    return not (row.lat and site.point) or metres_between(site.point, (row.lat, row.lon)) <= FAR_METRES


def _names_overlap(ours: Listing, row: Row[Any]) -> bool:
    """A cheap test that spares the matcher most of a busy street's shops."""
    theirs = fold(" ".join((row.name, *(row.aliases or ()))))
    names = (fold(name) for name in (ours.name, *ours.aliases))
    return any(name[start : start + 2] in theirs for name in names for start in range(max(len(name) - 1, 1)))


def _candidate(site: _Site, row: Row[Any], address: Address, is_former: bool, at_door: bool) -> Candidate:
    ours, phone = site.listing, _NOT_DIGIT.sub("", row.phone or "")
    if ours.phone and ours.phone[-_PHONE_DIGITS:] in phone:
        phone = ours.phone
    theirs = Listing(row.name, address, tuple(row.aliases or ()), phone or None)
    return Candidate(site.place_id, row.id, (ours, theirs), is_former, at_door)
