"""Puts street, door and floor together into an address."""

import re
from functools import lru_cache
from typing import NamedTuple

from pipelines.addresses.doors import Door, Storey, read_door
from pipelines.addresses.index import AddressIndex
from pipelines.addresses.records import Address, leading_number
from pipelines.addresses.spelling import HAN, NUMERAL, ROAD_ENDINGS
from pipelines.addresses.streets import Street, StreetReader
from pipelines.taiwan.numerals import write_numeral

_WAYS = f"(?:{NUMERAL}[段巷弄])"
_NUMBER_FIRST = re.compile(
    f"[, ]*(?P<ways>(?:{_WAYS}[, ]*){{0,3}})(?P<road>[{HAN}]{{2,6}}?[路街道]{_WAYS}{{0,3}})[, ]*"
    f"(?P<district>[{HAN}]{{1,3}}?[區鄉鎮市])(?:[, ]*(?P<county>[{HAN}]{{2}}[縣市]))?"
)


class Reading(NamedTuple):
    street: Street
    door: Door


class AddressParser:
    def __init__(self, index: AddressIndex) -> None:
        self._index = index
        self._read_street = lru_cache(maxsize=65536)(StreetReader(index).read)

    def read(self, squeezed: str) -> Reading | None:
        """Read the address that ends the squeezed text, up to its 號 if it has a number."""
        door = read_door(squeezed)
        names = squeezed[: len(squeezed) - door.length]
        if (door.section or door.lane) and not names.endswith(ROAD_ENDINGS):
            return self._read_numbered_name(names, door)
        street = self._read_street(names)
        return Reading(street, door) if street else None

    def read_number_first(self, number: str, rest: str) -> tuple[Reading, int] | None:
        """Read the order of online maps, `30號新市街北投區臺北市`. Also gives the length taken of `rest`."""
        found = _NUMBER_FIRST.match(rest)
        if not found:
            return None
        ways = "".join(reversed(re.findall(_WAYS, found["ways"])))
        reading = self.read(f"{found['county'] or ''}{found['district']}{found['road']}{ways}{number}")
        return (reading, found.end()) if reading and reading.street.area.is_named else None

    def _read_numbered_name(self, names: str, door: Door) -> Reading | None:
        """Tell a numeral that belongs to a name (中興七巷, 光明六路東二段) from a lane or section number."""
        plain = self._read_street(names)
        if door.section:
            with_ending = self._read_street(f"{names}路")
            if with_ending and with_ending.known and not (plain and plain.known):
                return Reading(with_ending, door)
            numeral, unit, rest = door.section, "段", door._replace(section=None)
        else:
            numeral, unit, rest = door.lane or "", "巷", door._replace(lane=None)
        named = self._read_street(names + write_numeral(int(numeral)) + unit) if numeral.isdecimal() else None
        if named and (
            named.known if plain and (plain.known or not plain.road) else unit == "巷" or named.section
        ):
            return Reading(named, rest)
        return Reading(plain, door) if plain else None

    def assemble(self, reading: Reading, storey: Storey) -> Address:
        (area, road, _, section, lane, locality), door = reading
        section, lane = section or door.section, lane or door.lane
        number = door.numbers[0] if door.numbers else None
        if number and storey.sub_number:
            number = f"{number}-{storey.sub_number}"
        districts = area.districts
        if road and districts.bit_count() > 1:
            along = None if locality else leading_number(lane or number)
            districts = self._index.narrow(districts, road, section, along)
        county, district = self._index.name(districts)
        return Address(
            county,
            district,
            area.village,
            road,
            section,
            lane,
            door.alley,
            number,
            storey.floor,
            area.postcode,
            locality,
            door.sub_alley,
            storey.unit,
            door.numbers[1:] + storey.other_numbers,
        )
