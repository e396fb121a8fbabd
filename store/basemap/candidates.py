"""Finds the few rows of the base map that a place could be, however large the map is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, func, select

from pipelines.addresses.records import Address
from pipelines.matching.keys import door_key, name_key, street_key
from pipelines.matching.listing import Listing
from store.basemap.cells import NEAR_METRES, Point, cells_near, metres_between
from store.basemap.shortlist import Shortlister, has_phone
from store.places.batches import for_keys, has_key
from store.places.entries import address_from
from store.places.models import address_finder, locator, matcher
from store.schema.basemap import base_places
from store.schema.places import places

PLACE_COLUMNS = (
    *places.c["id", "name", "aliases", "brand", "phone", "status"],
    *places.c["address_parts", "former_addresses", "lat", "lon"],
    places.c.geo_precision.label("precision"),
)
#: A row whose address names no county is another county's namesake if its pin is this far off.
FAR_METRES = 5000
#: How many rows are scored: of those at the door, elsewhere on the road, and in the cells around.
AT_DOOR, ON_ROAD, AROUND = 2, 2, 4
_EXACT = ("house", "interpolated")

_LINE = base_places.c.terms + "\t" + base_places.c.id
_BY_SITE = (
    select(base_places.c.site_key, func.aggregate_strings(_LINE, "\n"))
    .where(has_key(base_places.c.site_key))
    .group_by(base_places.c.site_key)
)
_BY_STREET = select(*base_places.c["street_key", "county", "site_key"], _LINE).where(
    has_key(base_places.c.street_key)
)
_BY_NAME = select(*base_places.c["name_key", "id"]).where(has_key(base_places.c.name_key))
_BY_ID = select(*base_places.c["id", "name", "aliases", "address", "phone", "lat", "lon", "terms"]).where(
    has_key(base_places.c.id)
)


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
    brand: str | None
    point: Point | None
    is_former: bool
    door: int
    cells: set[int]
    streets: set[int]
    #: Set for a shop that has moved from no stated address.
    name: int | None


class _Shortlist(NamedTuple):
    """Ids of rows."""

    by_address: list[str]
    by_position: list[str]
    by_name: list[str]


def find_candidates(
    connection: Connection, batch: Sequence[Row[Any]], models: Path | None
) -> Iterator[Candidate]:
    sites = [site for place in batch for site in _sites_of(place, models)]
    shortlists = list(_shortlists(connection, sites, models))
    wanted = {row_id for shortlist in shortlists for ids in shortlist for row_id in ids}
    rows = {row.id: row for row in for_keys(connection, _BY_ID, wanted)}
    for site, shortlist in zip(sites, shortlists, strict=True):
        for compare, ids in zip((_by_address, _by_position, _by_name), shortlist, strict=True):
            yield from filter(None, (compare(site, rows[row_id], models) for row_id in ids))


def _sites_of(place: Row[Any], models: Path | None) -> Iterator[_Site]:
    names = (place.name, *place.aliases)
    from_nowhere = place.status == "moved" and not place.former_addresses
    for number, parts in enumerate((place.address_parts, *place.former_addresses)):
        address = address_from(parts)
        pin = locator(models).locate(address) if number else place
        point = (pin.lat, pin.lon) if pin and pin.lat else None
        yield _Site(
            place.id,
            Listing(place.name, address, names[1:], place.phone),
            place.brand,
            point,
            is_former=number > 0,
            door=door_key(address),
            cells=cells_near(point) if pin and point and pin.precision in _EXACT else set(),
            streets={street_key(name, address) for name in names},
            name=name_key(place.name, address) if from_nowhere else None,
        )


def _shortlists(connection: Connection, sites: list[_Site], models: Path | None) -> Iterator[_Shortlist]:
    site_keys = {key for site in sites for key in (site.door, *site.cells)}
    at_site: dict[int, str] = {row[0]: row[1] for row in for_keys(connection, _BY_SITE, site_keys)}
    on_street: defaultdict[int, list[tuple[str | None, int, str]]] = defaultdict(list)
    street_keys = {key for site in sites for key in site.streets}
    for key, county, door, line in for_keys(connection, _BY_STREET, street_keys):
        on_street[key].append((county, door, line))
    namesakes: defaultdict[int | None, list[str]] = defaultdict(list)
    for key, row_id in for_keys(connection, _BY_NAME, {site.name for site in sites if site.name}):
        namesakes[key].append(row_id)

    for site in sites:
        ours = site.listing.address.county
        on_road = "\n".join(
            line
            for key in site.streets
            for county, door, line in on_street[key]
            if door != site.door and (county == ours or not (county and ours))
        )
        around = "\n".join(at_site[key] for key in site.cells & at_site.keys())
        names = Shortlister(site.listing, site.brand, models)
        yield _Shortlist(
            names.best(at_site.get(site.door, ""), AT_DOOR) + names.best(on_road, ON_ROAD),
            names.best(around, AROUND),
            # Only a lone namesake will do: a wrong id would move another shop's pin.
            namesakes[site.name] if len(namesakes[site.name]) == 1 else [],
        )


def _by_address(site: _Site, row: Row[Any], models: Path | None) -> Candidate | None:
    ours, theirs = site.listing.address, _address_of(row, models)
    if not (ours.county and theirs.county) and (_metres(site, row) or 0) > FAR_METRES:
        return None
    return _candidate(site, row, theirs, site.is_former, at_door=ours.may_be_same_door(theirs))


def _by_position(site: _Site, row: Row[Any], _: Path | None) -> Candidate | None:
    """A row with only a pin is taken to stand at the place's door, so that the names decide."""
    if (_metres(site, row) or 0) > NEAR_METRES:
        return None
    return _candidate(site, row, site.listing.address, site.is_former)


def _by_name(site: _Site, row: Row[Any], models: Path | None) -> Candidate | None:
    ours, theirs = site.listing, Listing(row.name, _address_of(row, models))
    if ours.address.may_be_same_door(theirs.address) or not matcher(models).names_one_shop(ours, theirs):
        return None
    return _candidate(site, row, ours.address, is_former=True)


def _address_of(row: Row[Any], models: Path | None) -> Address:
    return address_finder(models).parse(row.address or "") or Address()


def _metres(site: _Site, row: Row[Any]) -> float | None:
    return metres_between(site.point, (row.lat, row.lon)) if site.point and row.lat else None


def _candidate(
    site: _Site, row: Row[Any], address: Address, is_former: bool, at_door: bool = False
) -> Candidate:
    ours = site.listing
    # The matcher asks only whether two phones are the same.
    phone = ours.phone if has_phone(row.terms, ours.phone) else row.phone
    theirs = Listing(row.name, address, tuple(row.aliases or ()), phone)
    return Candidate(site.place_id, row.id, (ours, theirs), is_former, at_door)
