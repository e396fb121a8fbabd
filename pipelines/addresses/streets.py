"""The named part of an address, read from right to left so that the index decides where it begins."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipelines.addresses.areas import Area, AreaReader
from pipelines.addresses.index import AddressIndex, Districts
from pipelines.addresses.spelling import (
    HAN,
    NUMERAL,
    ROAD_ENDINGS,
    SEPARATORS,
    is_name,
    respellings,
    spell_ordinals,
    split_off_road,
)

LONGEST_ROAD = 8
#: The most that can stand between an area and a house number, or between an area and its road.
LONGEST_STREET, LONGEST_ASIDE = 18, 10

_AREA_ENDING = re.compile("[縣市區鄉鎮村里鄰]")
_ASIDE = re.compile(f"(?:[{HAN}A-Za-z,、()]|{NUMERAL}鄰)*")
_LONE_ROAD = re.compile(f"(?<![{HAN}])[{HAN}]{{2,4}}(?:[路街]|大道)$")


class Street(NamedTuple):
    area: Area
    road: str | None = None
    #: Whether the index has the road in that area.
    known: bool = False
    section: str | None = None
    lane: str | None = None
    locality: str | None = None


class StreetReader:
    def __init__(self, index: AddressIndex) -> None:
        self._index = index
        self._read_area = AreaReader(index).read

    def read(self, text: str) -> Street | None:
        """Read the area and road that end the squeezed text, whatever comes before them."""
        known = self._known_street(text)
        if known and known.area.has_district:
            return known
        if not (known and known.area.has_county):
            street = self._street_after_area(text, known) or known or self._lone_road(text)
        else:
            street = known
        if street and (not street.road or text.endswith(("村", "里"))):
            street = self._with_road_before_area(text, street)
        if street and not street.area.has_district:
            street = self._with_area_further_left(text, street)
        return street

    def _known_street(self, text: str) -> Street | None:
        """The road of the index that, with the area before it, explains most of the text."""
        index, best = self._index, None
        for end, section, lane, locality in split_off_road(text):
            has_digits = text[end - 2 : end - 1].isdigit()
            for start in range(max(end - LONGEST_ROAD, 0), end - 1):
                road = spell_ordinals(text[start:end]) if has_digits else text[start:end]
                if road not in index.roads or (road[-1] in "村里" and index.village_districts(road)):
                    continue
                districts = index.road_districts(road)
                area = self._read_area(text[:start], districts)
                if area.start == start and start and text[start - 1].isalpha() and road[-1] not in "路街道巷":
                    continue  # A hamlet's name is often the end of some other word.
                street = Street(area, road, bool(districts & area.districts), section, lane, locality)
                if area.has_district and street.known:
                    return street
                if not best or (area.start, not street.known) < (best.area.start, not best.known):
                    best = street
        return best

    def _street_after_area(self, text: str, known: Street | None) -> Street | None:
        """Take what follows the last area name as a road that the index lacks, or as no road at all."""
        for area, area_end in self._areas_leftwards(text, LONGEST_STREET, 0):
            name = text[area_end:].lstrip(SEPARATORS)
            if not name:
                return self._hamlet_of_village(area)
            if known and (known.area.start < area_end or self._follows_aside(text[area_end:], known, area)):
                return known
            end, section, lane, locality = split_off_road(name)[0]
            if is_name(name[:end]):
                road, is_known = self._respell(spell_ordinals(name[:end]), area.districts)
                return Street(area, road, is_known, section, lane, locality)
        return None

    def _follows_aside(self, text: str, known: Street, area: Area) -> bool:
        """Whether a road of the area stands after 的, a station or an estate, rather than ends a new name."""
        road = known.road or ""
        if not road.endswith(ROAD_ENDINGS) or not self._index.road_districts(road) & area.districts:
            return False
        aside = text.rpartition(road)[0]
        return len(aside) != 1 or aside in "縣市區鄉鎮" or not is_name(aside)

    def _respell(self, road: str, districts: Districts) -> tuple[str, bool]:
        """Mend a slip such as 峨嵋街 for 峨眉街 or 都蘭路 for 都蘭, where that gives a road of the area."""
        for name in (*respellings(road), road.removesuffix("路")):
            if self._index.road_districts(name) & districts:
                return name, True
        return road, False

    def _hamlet_of_village(self, area: Area) -> Street:
        """Writers shorten 菁寮里菁寮 to 菁寮里."""
        hamlet = (area.village or "")[:-1]
        is_known = area.has_district and self._index.road_districts(hamlet) & area.districts
        return Street(area, hamlet, known=True) if is_known else Street(area)

    def _lone_road(self, text: str) -> Street | None:
        end, section, lane, locality = split_off_road(text)[0]
        found = _LONE_ROAD.search(text, max(end - LONGEST_ROAD, 0), end)
        if not found or not is_name(found[0]):
            return None
        return Street(Area(found.start(), self._index.everywhere), found[0], False, section, lane, locality)

    def _with_road_before_area(self, text: str, street: Street) -> Street:
        """Read 竹林路中興里 and 南華一街蘆竹區, in which a part of the area has strayed behind the road."""
        area = street.area
        before = self._known_street(text[: area.start].rstrip(SEPARATORS))
        if not before or not before.road or not before.road.endswith(ROAD_ENDINGS):
            return street
        if not before.area.has_district and not self._index.road_districts(before.road) & area.districts:
            return street
        return before._replace(area=_combine(before.area, area), known=True)

    def _with_area_further_left(self, text: str, street: Street) -> Street:
        """Reach past a misspelt or informal name, as in 瑞芳區九份崇文里, to an area that fits the rest."""
        start = street.area.start
        road_districts = self._index.road_districts(street.road or "") if street.known else 0
        expected = street.area.districts & road_districts or street.area.districts
        reach = 1 if street.area.has_county else LONGEST_ASIDE
        for area, area_end in self._areas_leftwards(text[:start], reach, road_districts):
            if area.is_named and area.districts & expected and _ASIDE.fullmatch(text, area_end, start):
                return street._replace(area=_combine(area, street.area))
        return street

    def _areas_leftwards(
        self, text: str, reach: int, road_districts: Districts
    ) -> Iterator[tuple[Area, int]]:
        for ending in reversed(list(_AREA_ENDING.finditer(text, max(len(text) - reach, 0)))):
            area = self._read_area(text[: ending.end()], road_districts)
            if area.is_named or area.village:
                yield area, ending.end()


def _combine(first: Area, second: Area) -> Area:
    return Area(
        first.start,
        first.districts & second.districts or first.districts,
        first.has_county or second.has_county,
        first.has_district or second.has_district,
        second.village or first.village,
        first.postcode or second.postcode,
    )
