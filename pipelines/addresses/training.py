"""Compiles the address index from the gazetteer."""

import re
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np

from pipelines.addresses.gazetteer import read_table, split_road
from pipelines.addresses.index import HIGHEST_NUMBER, MODEL, Form, Level
from pipelines.addresses.spelling import fold, respellings
from pipelines.model_files import save_model
from pipelines.taiwan.addresses import COUNTY_ABBREVIATIONS

DistrictIds = dict[tuple[str, str], int]
#: The lowest and highest number on the even side, then on the odd side.
NumberRanges = list[int]

_FLOORS = re.compile(r"\d+(?:至\d+)?樓.*")
_SCOPE_NUMBER = re.compile(r"(?:^|至)[單雙連]?(\d+)")


def train(data: Path, out: Path) -> dict[str, float]:
    rows = sorted(read_table(data, "gazetteer/districts.csv"), key=lambda row: row["code"])
    ids = {(row["county"], row["district"]): position for position, row in enumerate(rows)}
    postcodes, villages = defaultdict(list), defaultdict(list)
    for position, row in enumerate(rows):
        postcodes[row["zip3"]].append(position)
    for row in read_table(data, "gazetteer/villages.csv.gz"):
        villages[fold(row["village"])].append(ids[row["county"], row["district"]])
    roads = _roads(data, ids)
    names = sorted(roads)
    stretches = [[*place, *ranges] for name in names for place, ranges in sorted(roads[name].items())]
    save_model(
        out,
        MODEL,
        {
            "districts": list(ids),
            "areas": _area_names(data, ids),
            "postcodes": postcodes,
            "villages": villages,
            "roads": names,
        },
        first_stretch=np.cumsum([0, *(len(roads[name]) for name in names)], dtype=np.int32),
        stretches=np.array(stretches, np.uint16),
    )
    return {"districts": len(ids), "villages": len(villages), "roads": len(names)}


def _area_names(data: Path, ids: DistrictIds) -> dict[str, tuple[list[int], Level, Form]]:
    """Every way to write a county or district. Where two clash, the more official reading stands."""
    counties, districts, former, misspelt, short_counties, short_districts = (
        defaultdict[str, list[int]](list) for _ in range(6)
    )
    for (county, district), position in ids.items():
        counties[county].append(position)
        short_counties[county[:-1]].append(position)
        districts[fold(district)].append(position)
        if stem := fold(district[:-1]) if len(district) > 2 else "":
            short_districts[stem].append(position)
            for spelling, ending in product(respellings(stem), "區鄉鎮市"):
                misspelt[spelling + ending].append(position)
        else:
            # Read from the right, 臺中西區 would otherwise end in 臺南's 中西區.
            districts[county[:-1] + district].append(position)
    for row in read_table(data, "gazetteer/old_names.csv"):
        if not row["district"]:
            counties[row["old_county"]] = counties[row["county"]]
        elif row["old_district"] in counties or row["old_district"] in districts:
            former[row["old_county"] + row["old_district"]].append(ids[row["county"], row["district"]])
        else:
            former[row["old_district"]].append(ids[row["county"], row["district"]])
    misspelt_counties = {stem + ending: found for stem, found in short_counties.items() for ending in "縣市"}
    short_counties |= {name: counties[county] for name, county in COUNTY_ABBREVIATIONS.items()}
    names: dict[str, tuple[list[int], Level, Form]] = {}
    for table, level, form in (
        (counties, Level.COUNTY, Form.OFFICIAL),
        (districts, Level.DISTRICT, Form.OFFICIAL),
        (former, Level.DISTRICT, Form.OFFICIAL),
        (misspelt, Level.DISTRICT, Form.MISSPELT),
        (misspelt_counties, Level.COUNTY, Form.MISSPELT),
        (short_counties, Level.COUNTY, Form.SHORT),
        (short_districts, Level.DISTRICT, Form.SHORT),
    ):
        for name, found in table.items():
            names.setdefault(name, (found, level, form))
    return names


def _roads(data: Path, ids: DistrictIds) -> dict[str, dict[tuple[int, int], NumberRanges]]:
    """For each road, the numbers that it has in each district and section."""
    roads: dict[str, dict[tuple[int, int], NumberRanges]] = defaultdict(dict)

    def widen(row: dict[str, str], name: str, sides: tuple[int, ...], lowest: int, highest: int) -> None:
        district = ids.get((row["county"], row["district"]))
        if district is not None and (parts := split_road(name)):
            road, section, off_road = parts
            ranges = roads[road].setdefault((district, section), [HIGHEST_NUMBER, 0] * 2)
            for side in () if off_road else sides:
                ranges[2 * side] = min(ranges[2 * side], lowest)
                ranges[2 * side + 1] = max(ranges[2 * side + 1], highest)

    for row in read_table(data, "gazetteer/roads.csv.gz"):
        widen(row, row["road"] + row["section"], (), 0, 0)
    for row in read_table(data, "gazetteer/zip_rules_2021.csv.gz"):
        widen(row, row["road"], *_postal_scope(row["scope"]))
    for row in read_table(data, "gazetteer/house_number_anchors.csv.gz"):
        if (number := int(row["number"])) < HIGHEST_NUMBER:
            widen(row, row["road"] + row["section"], (number % 2,), number, number)
    return roads


def _postal_scope(scope: str) -> tuple[tuple[int, ...], int, int]:
    """The sides and the span of numbers that a postal rule such as `雙 130號至 140號` covers."""
    scope = _FLOORS.sub("", fold(scope).replace(" ", ""))
    numbers = [int(number) for number in _SCOPE_NUMBER.findall(scope)]
    if scope[:1].isdigit():
        # One door, or a lane: whatever follows numbers the lane's own doors.
        return (numbers[0] % 2,), numbers[0], numbers[0]
    sides = {"雙": (0,), "單": (1,)}.get(scope[:1], (0, 1))
    lowest = min(numbers) if numbers and "以下" not in scope else 0
    highest = max(numbers) if numbers and "以上" not in scope else HIGHEST_NUMBER
    return sides, lowest, highest
