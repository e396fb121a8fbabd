"""The compiled index of Taiwan's areas and roads.

A set of districts is an `int` with one bit for each, so that narrowing an address down is a run of `&`.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from pipelines.addresses.records import Address
from pipelines.addresses.spelling import fold
from pipelines.model_files import load_model

Districts = int
MODEL = "addresses"
HIGHEST_NUMBER = 65535
_PART_OF_ANOTHER_NAME = re.compile("(?<![縣市區鄉鎮])[東西南北中一二三四五六大]?[路街道]|場")


class Level(IntEnum):
    DISTRICT = 1
    COUNTY = 2


class Form(IntEnum):
    OFFICIAL = 0
    #: With the wrong ending or a wrong character: 板橋鄉, 滿洲鄉.
    MISSPELT = 1
    #: Without its 縣, 市 or 區, and so as likely to be part of some other name.
    SHORT = 2


class AreaName(NamedTuple):
    districts: Districts
    level: Level
    form: Form


class Stretch(NamedTuple):
    """One section of a road in one district, with the lowest and highest number on each side."""

    district: int
    section: int
    even_from: int
    even_to: int
    odd_from: int
    odd_to: int

    def holds(self, number: int) -> bool:
        return (
            self.odd_from <= number <= self.odd_to if number % 2 else self.even_from <= number <= self.even_to
        )


def districts_by_county(models: Path | None = None) -> dict[str, list[str]]:
    counties: dict[str, list[str]] = {}
    for county, district in load_model(models, MODEL).header["districts"]:
        counties.setdefault(county, []).append(district)
    return counties


def members(districts: Districts) -> Iterator[int]:
    while districts:
        lowest = districts & -districts
        yield lowest.bit_length() - 1
        districts ^= lowest


class AddressIndex:
    def __init__(self, models: Path | None) -> None:
        model = load_model(models, MODEL)
        header = model.header
        self.districts: list[tuple[str, str]] = [(county, name) for county, name in header["districts"]]
        self.everywhere: Districts = (1 << len(self.districts)) - 1
        self.areas = {
            name: AreaName(_as_set(districts), Level(level), Form(form))
            for name, (districts, level, form) in header["areas"].items()
        }
        self._area_names = AhoCorasick(
            [name for name, area in self.areas.items() if area.form is not Form.MISSPELT],
            matchkind=MatchKind.LeftmostLongest,
        )
        self.postcodes = {code: _as_set(districts) for code, districts in header["postcodes"].items()}
        self._villages: dict[str, list[int]] = header["villages"]
        self.roads = dict(zip(header["roads"], range(len(header["roads"])), strict=True))
        self._first_stretch = model.arrays["first_stretch"].tolist()
        self._stretches = model.arrays["stretches"]
        self._stretch_districts = self._stretches[:, 0].tolist()
        self.stretches = lru_cache(maxsize=len(self.roads))(self._read_stretches)
        self.road_districts = lru_cache(maxsize=len(self.roads))(self._read_road_districts)
        self.name = lru_cache(maxsize=4096)(self._name)
        self.village_districts = lru_cache(maxsize=len(self._villages))(self._read_village_districts)

    def candidates(self, address: Address) -> Districts:
        """The districts in which a parsed address can lie."""
        area = self.everywhere
        for name in (address.county, address.district):
            if name and (stated := self.areas.get(fold(name))):
                area &= stated.districts
        return self.narrow(area, address.road, address.section, address.road_number)

    def areas_named(self, text: str) -> set[str]:
        """The names of counties and districts in a text, other than those inside a road's name."""
        # The matcher works in UTF-8, which has no lone surrogates.
        text = text.replace("台", "臺").encode(errors="replace").decode()
        return {
            text[start:end]
            for _, start, end in self._area_names.find_matches_as_indexes(text)
            if not _PART_OF_ANOTHER_NAME.match(text, end)
        }

    def narrow(self, area: Districts, road: str | None, section: str | None, number: int | None) -> Districts:
        """Those districts of the area in which the road has this section and number, as far as is known."""
        if not road or area.bit_count() == 1:
            return area
        stretches = [stretch for stretch in self.stretches(road) if area >> stretch.district & 1]
        wanted = int(section) if section and section.isdigit() else 0
        in_section = [stretch for stretch in stretches if stretch.section == wanted]
        if wanted and not in_section:
            return area
        with_number = [stretch for stretch in in_section if number and stretch.holds(number)]
        return _as_set([stretch.district for stretch in with_number or in_section or stretches]) or area

    def _name(self, districts: Districts) -> tuple[str | None, str | None]:
        """The county and the district, each only if the set leaves no doubt of it."""
        named = [self.districts[district] for district in members(districts)]
        if len(named) == 1:
            return named[0]
        counties, names = {county for county, _ in named}, {name for _, name in named}
        return counties.pop() if len(counties) == 1 else None, names.pop() if len(names) == 1 else None

    def _read_village_districts(self, village: str) -> Districts:
        return _as_set(self._villages.get(village, []))

    def _read_stretches(self, road: str) -> list[Stretch]:
        return list(map(Stretch._make, self._stretches[self._rows_of(road)].tolist()))

    def _read_road_districts(self, road: str) -> Districts:
        return _as_set(self._stretch_districts[self._rows_of(road)])

    def _rows_of(self, road: str) -> slice:
        row = self.roads.get(road)
        return slice(0) if row is None else slice(self._first_stretch[row], self._first_stretch[row + 1])


def _as_set(districts: list[int]) -> Districts:
    found = 0
    for district in districts:
        found |= 1 << district
    return found
