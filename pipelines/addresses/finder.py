"""Finds and parses Taiwanese addresses."""

import re
from functools import lru_cache
from pathlib import Path

from pipelines.addresses.doors import Door, Storey, read_door, read_storey
from pipelines.addresses.grouping import AddressGroup, group_statements
from pipelines.addresses.index import AddressIndex, Level
from pipelines.addresses.records import Address, AddressMatch
from pipelines.addresses.spelling import fold, offset_before_squeezing, squeeze
from pipelines.addresses.streets import ROAD_ENDINGS, Street, StreetReader
from pipelines.taiwan.addresses import ABROAD, NOT_A_DOOR
from pipelines.taiwan.numerals import CHINESE_NUMERALS

BEFORE, AFTER = 64, 40
_LAST = f"[0-9０-９{CHINESE_NUMERALS}ㄧA-F]"
_DOOR_SIGN = re.compile(f"號(?:(?<={_LAST}號)|(?<={_LAST}\\s號))")
_NOT_A_DOOR = re.compile(f" ?(?:{NOT_A_DOOR})")
_ABROAD = re.compile(ABROAD)


class AddressFinder:
    def __init__(self, models: Path | None = None) -> None:
        self.index = AddressIndex(models)
        self._read_street = lru_cache(maxsize=65536)(StreetReader(self.index).read)

    def find(self, text: str) -> list[AddressMatch]:
        matches: list[AddressMatch] = []
        taken = 0
        for sign in _DOOR_SIGN.finditer(text.replace("号", "號")):
            if sign.start() < taken:
                continue
            opening = max(sign.start() - BEFORE, taken)
            before, after = fold(text[opening : sign.end()]), fold(text[sign.end() : sign.end() + AFTER])
            if _NOT_A_DOOR.match(after):
                continue
            squeezed = squeeze(before)
            door = read_door(squeezed)
            street = self._read_street(squeezed[: door.start])
            if not street or not door.numbers:
                continue
            if not street.area.levels and not (
                street.road
                and street.road.endswith(ROAD_ENDINGS)
                and not _ABROAD.search(squeezed, street.area.start - 12, street.area.start)
            ):
                continue
            storey = read_storey(after)
            start, taken = (
                opening + offset_before_squeezing(before, street.area.start),
                sign.end() + storey.length,
            )
            matches.append(
                AddressMatch(
                    start,
                    taken,
                    text[start:taken],
                    self._assemble(street, door, storey),
                    not street.area.levels,
                )
            )
        return matches

    def find_grouped(self, text: str) -> list[AddressGroup]:
        """Each distinct address on a page, whose first line is its title."""
        return group_statements(self.index, text, self.find(text))

    def parse(self, text: str) -> Address | None:
        before, sign, after = squeeze(fold(text[:200])).partition("號")
        door = read_door(before + sign)
        street = self._read_street(before[: door.start])
        return street and self._assemble(street, door, read_storey(after))

    def _assemble(self, street: Street, door: Door, storey: Storey) -> Address:
        section, lane = street.section or door.section, street.lane or door.lane
        number = door.numbers[0] if door.numbers else None
        if number and storey.sub_number:
            number += f"-{storey.sub_number}"
        along = (lane or number or "").partition("-")[0]
        districts = self.index.narrow(
            street.area.districts, street.road, section, int(along) if along.isdigit() else None
        )
        county, district = self.index.name(districts)
        return Address(
            county,
            district,
            street.area.village,
            street.road,
            section,
            lane,
            door.alley,
            number,
            storey.floor,
            street.area.postcode,
            street.locality,
            door.sub_alley,
            storey.unit,
            door.numbers[1:] + storey.other_numbers,
        )
