"""Fits the road-position model: to door plates, and to registered places where there are none."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from pipelines.addresses.finder import AddressFinder
from pipelines.addresses.gazetteer import read_table
from pipelines.addresses.records import Address, leading_number
from pipelines.positions.fitting import Doors, fit_line, is_ordered, median_point, without_strays
from pipelines.positions.geometry import to_point
from pipelines.positions.model import NO_LINE, Way, save_ways

#: The benchmark measures on this source.
HELD_OUT = "nhi_2026"
#: Whatever is fitted to registered places rests on this many different doors, so that it gives none away.
FEWEST_DOORS = 3
#: A way whose doors lie further than this from its centre, in metres, is too spread out to stand for them.
_WIDEST_SPREAD = 1000
#: Anything higher is two numbers run together.
_HIGHEST_NUMBER = 5000
#: TWD97 measures these from 119°E. The gazetteer took it for 121°E, and so has them 2° too far east.
_SURVEYED_FROM_119 = ("澎湖縣", "金門縣")

Sighting = tuple[str, int, complex]


def train(data: Path, out: Path) -> dict[str, float]:
    finder = AddressFinder(out)

    @cache
    def way_name(county: str, district: str, road: str, section: str) -> str:
        """Named as the parser names it, so that training and lookup cannot disagree."""
        address = finder.parse(f"{county}{district}{road}{section}1號")
        is_way = address and address.district and address.way and not (address.lane or address.alley)
        return _way_name(address) if address and is_way else ""

    def name_of(row: dict[str, str]) -> str:
        return way_name(row["county"], row["district"], row["road"], row["section"])

    districts = {row["county"] + row["district"]: Way(_point(row)) for row in _located(data, "districts.csv")}
    roads = sorted(_located(data, "roads.csv.gz"), key=lambda row: int(row["door_plates"]))
    centres = {name_of(row): Way(_point(row)) for row in roads}
    plates = _doors(
        (name_of(row), int(row["number"]), _point(row))
        for row in _located(data, "house_number_anchors.csv.gz")
    )
    surveyed = {name: _fit_plates(doors) for name, doors in plates.items()}
    sightings = _doors(sighting for sighting in _registered_doors(data, finder) if sighting[0] not in plates)
    filled = {
        name: way for name, doors in sightings.items() if (way := _fit_sightings(doors, centres.get(name)))
    }
    ways = centres | filled | surveyed | districts
    ways.pop("", None)
    save_ways(out, ways, list(districts))
    return {"ways": len(ways), "from_door_plates": len(surveyed), "from_registered_places": len(filled)}


def _located(data: Path, table: str) -> Iterator[dict[str, str]]:
    return (row for row in read_table(data, f"gazetteer/{table}") if row["lat"])


def _point(row: dict[str, str]) -> complex:
    lon = float(row["lon"])
    is_displaced = row.get("county") in _SURVEYED_FROM_119 and lon > 120
    return to_point(float(row["lat"]), lon - 2 if is_displaced else lon)


def _way_name(address: Address) -> str:
    return f"{address.county}{address.district}{address.way}"


def _registered_doors(data: Path, finder: AddressFinder) -> Iterator[Sighting]:
    for row in read_table(data, "pois.csv.gz"):
        address = finder.parse(row["address"]) if row["lat"] and row["source"] != HELD_OUT else None
        if not (address and address.county and address.district and address.way):
            continue
        house = leading_number(address.alley or address.number)
        if house:
            yield _way_name(address) + (f"{address.lane}巷" if address.lane else ""), house, _point(row)


def _doors(sightings: Iterable[Sighting]) -> dict[str, Doors]:
    seen: dict[str, dict[int, list[complex]]] = defaultdict(lambda: defaultdict(list))
    for name, number, point in sightings:
        if number <= _HIGHEST_NUMBER:
            seen[name][number].append(point)
    return {
        name: Doors(
            np.array(sorted(points)), np.array([_typical(points[number]) for number in sorted(points)])
        )
        for name, points in seen.items()
    }


def _typical(points: list[complex]) -> complex:
    return points[0] if len(points) < 3 else median_point(np.array(points))


def _sides(doors: Doors) -> list[Doors]:
    return [doors.where(doors.numbers % 2 == parity) for parity in (0, 1)]


def _fit_plates(doors: Doors) -> Way:
    even, odd = (fit_line(side, 1) if is_ordered(side) else NO_LINE for side in _sides(doors))
    return Way(median_point(doors.points), even, odd)


def _fit_sightings(doors: Doors, surveyed: Way | None) -> Way | None:
    """These points are noisy and few, so a side that has too few shares one line with the other."""
    doors = without_strays(doors)
    if len(doors.numbers) < FEWEST_DOORS:
        return None
    centre = surveyed.centre if surveyed else complex(doors.points.mean())
    both = fit_line(doors, FEWEST_DOORS)
    missed_by = np.median([abs(both.at(number)[0] - point) for number, point in zip(*doors, strict=True)])
    if not is_ordered(doors) or missed_by > 100:
        return Way(centre) if np.median(abs(doors.points - centre)) < _WIDEST_SPREAD else None
    even, odd = (
        fit_line(side, FEWEST_DOORS) if len(side.numbers) >= 4 * FEWEST_DOORS else both
        for side in _sides(doors)
    )
    return Way(centre, even, odd)
