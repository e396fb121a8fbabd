"""The named part of an address, read from right to left so that the index decides where it begins."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipelines.addresses.index import AddressIndex, Districts, Level
from pipelines.addresses.spelling import HAN, NUMERAL, spell_ordinals
from pipelines.taiwan.addresses import LOCALITY_ENDINGS, NOT_A_ROAD, PROSE
from pipelines.taiwan.numerals import CHINESE_NUMERALS, read_numeral

LONGEST_ROAD = 8
LONGEST_STREET = 18
ROAD_ENDINGS = ("路", "街", "道")
_SEPARATORS = ",、/-.·|"
_DIGITS = "0123456789"

_OFF_ROAD = re.compile(
    f"(?<=[路街道])(?:(?P<section>{NUMERAL}|[{HAN}]{{1,3}}?)段)?(?:(?P<lane>{NUMERAL})巷(?=.+弄))?"
    f"(?P<locality>(?:(?![路街區鄉鎮里])[{HAN}0-9]){{1,7}}(?:{LOCALITY_ENDINGS}))?$"
)
_AREA_ENDING = re.compile("[縣市區鄉鎮村里鄰]")
_NAME = re.compile(f"[{HAN}?■□](?:[{HAN}?■□]|[0-9]{{1,3}}(?=[路街巷弄村])){{0,9}}")
_NEIGHBOURHOOD = re.compile(f"第?{NUMERAL}鄰$")
_POSTCODE = re.compile(r"(?<![0-9])\(?([0-9]{3}(?:-?[0-9]{2,3})?)\)?(?:臺灣省?)?$")
_PROSE = re.compile(PROSE)
_NOT_A_ROAD = re.compile(NOT_A_ROAD)


class Area(NamedTuple):
    start: int
    districts: Districts
    #: The levels at which the text names it.
    levels: frozenset[Level] = frozenset()
    village: str | None = None
    postcode: str | None = None


class Street(NamedTuple):
    area: Area
    road: str | None = None
    #: Whether the index has the road, in any district.
    known: bool = False
    section: str | None = None
    lane: str | None = None
    locality: str | None = None


class _RoadEnd(NamedTuple):
    """A place where the road's name may end, with what follows it."""

    end: int
    section: str | None = None
    lane: str | None = None
    locality: str | None = None


class StreetReader:
    def __init__(self, index: AddressIndex) -> None:
        self._index = index

    def read(self, text: str) -> Street | None:
        """Read the area and road that end the squeezed text, whatever comes before them."""
        ends = _road_ends(text)
        known = None
        for street in self._known_streets(text, ends):
            if not known or street.area.start < known.area.start:
                known = street
            if Level.DISTRICT in street.area.levels:
                return street
        if known and known.area.levels - {Level.VILLAGE}:
            return known
        return self._street_after_area(text, ends, known) or known

    def _known_streets(self, text: str, ends: list[_RoadEnd]) -> Iterator[Street]:
        roads = self._index.roads
        for end, section, lane, locality in ends:
            has_digits = text[end - 2 : end - 1].isdigit()
            for start in range(max(end - LONGEST_ROAD, 0), end - 1):
                road = spell_ordinals(text[start:end]) if has_digits else text[start:end]
                if road in roads:
                    area = self.read_area(text[:start], self._index.road_districts(road))
                    if area.levels or not self._index.village_districts(road):
                        yield Street(area, road, True, section, lane, locality)

    def _street_after_area(self, text: str, ends: list[_RoadEnd], known: Street | None) -> Street | None:
        """Take what follows the last area name as a road that the index lacks, or as no road at all."""
        for ending in reversed(list(_AREA_ENDING.finditer(text, max(len(text) - LONGEST_STREET, 0)))):
            area = self.read_area(text[: ending.end()], 0)
            name = text[ending.end() :].lstrip(_SEPARATORS)
            if not area.levels or (name and area.levels == {Level.VILLAGE}):
                continue
            if not name:
                return Street(area)
            end, section, lane, locality = ends[0] if ends[0].end > ending.end() + 1 else ends[-1]
            road = text[len(text) - len(name) : end]
            if known and known.road and self._index.road_districts(known.road) & area.districts:
                # Something stands between the area and one of its roads: 的, a station, an industrial park.
                between = text[ending.end() : known.area.start]
                if known.road.endswith(ROAD_ENDINGS) and (len(between) > 1 or not _is_name(between)):
                    return known._replace(area=area)
            if _is_name(road):
                return Street(area, spell_ordinals(road), False, section, lane, locality)
        return None

    def read_area(self, text: str, road_districts: Districts) -> Area:
        """Read the county, district, village and postcode that end the text."""
        index = self._index
        start = len(text)
        village = postcode = None
        named: list[Districts] = []
        hints: list[Districts] = []
        levels: set[Level] = set()
        while text := text.rstrip(_SEPARATORS):
            if text[-1] == "鄰" and (neighbourhood := _NEIGHBOURHOOD.search(text, len(text) - 5)):
                text = text[: neighbourhood.start()]
            elif text[-1] in "0123456789)灣省" and (code := _POSTCODE.search(text, len(text) - 12)):
                if postcode or code[1][:3] not in index.postcodes:
                    break
                postcode, text = code[1].replace("-", ""), text[: code.start()]
                hints.append(index.postcodes[postcode[:3]])
            elif Level.COUNTY in levels:
                break
            elif name := self._area_name(text, named, levels, road_districts):
                text = text[: -len(name)]
                start = len(text)
                named.append(index.areas[name].districts)
                levels.add(index.areas[name].level)
            elif not village and (village := self._village(text, road_districts)):
                text = text[: -len(village)]
                start = len(text)
                hints.append(index.village_districts(village))
                levels.add(Level.VILLAGE)
            else:
                break
        districts = index.everywhere
        # Where names disagree, as in 臺北市板橋區, believe one that has the road, and the narrower one first.
        for stated in sorted(named, key=lambda stated: not stated & road_districts):
            districts = districts & stated or districts
        for hint in hints:
            if named or hint & (road_districts or hint):
                districts = districts & hint or districts
        if postcode and not districts & index.postcodes[postcode[:3]]:
            postcode = None
        return Area(start, districts, frozenset(levels), village, postcode)

    def _area_name(
        self, text: str, named: list[Districts], levels: set[Level], road_districts: Districts
    ) -> str | None:
        areas = self._index.areas
        for name in (text[-6:], text[-4:], text[-3:], text[-2:]):
            if area := areas.get(name):
                if not area.short:
                    return name
                if area.level not in levels and area.districts & (named[-1] if named else road_districts):
                    return name
        return None

    def _village(self, text: str, road_districts: Districts) -> str | None:
        if text[-1] not in "村里":
            return None
        for name in (text[-4:], text[-3:]):
            districts = self._index.village_districts(name)
            if districts & (road_districts or districts):
                return name
        # Villages are renamed and merged all the time, so any name will do straight after a district.
        for length in (3, 4, 2):
            before = text[:-length].rstrip(_DIGITS)
            if (before[-3:] in self._index.areas or before[-2:] in self._index.areas) and before[
                -1
            ] in "縣市區鄉鎮":
                is_estate = text.endswith("新村") and length == 4
                return None if is_estate or not _is_name(text[-length:]) else text[-length:]
        return None


def _road_ends(text: str) -> list[_RoadEnd]:
    """The road ends the text, or comes before a named section, lane or estate."""
    whole = _RoadEnd(len(text))
    found = (
        None if text.endswith(ROAD_ENDINGS) else _OFF_ROAD.search(text, max(len(text) - LONGEST_STREET, 0))
    )
    if not found:
        return [whole]
    section, lane, locality = found.groups()
    if section and not section.strip(_DIGITS + CHINESE_NUMERALS):
        section = str(read_numeral(section))
    lane = lane and str(read_numeral(lane))
    return [_RoadEnd(found.start(), section, lane, locality and spell_ordinals(locality)), whole]


def _is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text)) and not _PROSE.search(text) and not _NOT_A_ROAD.search(text)
