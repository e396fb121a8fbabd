"""The counties and districts that a crawl searches for."""

import difflib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from pipelines.addresses.suggestions import counties_in_english
from pipelines.errors import KaimuError


class Area(NamedTuple):
    county: str
    district: str = ""

    def __str__(self) -> str:
        """As people write it."""
        return f"{self.county} {self.district}".strip().replace("臺", "台")


def find_areas(cities: Sequence[str]) -> list[Area]:
    """The named districts, and the named counties with all of theirs. Naming none means all Taiwan."""
    named = {area for city in cities for area in _areas_called(city)}
    return [area for area in _all_areas() if not named or area in named or Area(area.county) in named]


def _areas_called(city: str) -> list[Area]:
    spelling = _spelling(city)
    if areas := _areas_by_spelling().get(spelling):
        return areas
    counties = [area.county for area in _all_areas() if not area.district]
    for names, cutoff in ((counties, 0.6), (list(_areas_by_spelling()), 0.5)):
        # One character of two in common is no likeness, unless it is the first.
        alike = [name for name in names if name[0] == spelling[:1] or len(spelling) > 2]
        if close := counties_in_english(city) or difflib.get_close_matches(spelling, alike, 3, cutoff):
            # Among equals, a slip is least likely in the first character.
            close.sort(key=lambda name: (name[0] != spelling[0], name[1] != spelling[1:2]))
            nearest = " or ".join(dict.fromkeys(str(_areas_by_spelling()[name][0]) for name in close))
            raise KaimuError(f"{city} is no county, city or district; did you mean {nearest}?")
    valid = ", ".join(str(Area(county)) for county in counties)
    raise KaimuError(
        f"{city!r} is no county, city or district; use one of {valid}, or one of their districts"
    )


def _spelling(name: str) -> str:
    return "".join(name.split()).replace("台", "臺")


@cache
def _all_areas() -> list[Area]:
    # Imported late, since a crawl of feeds alone needs neither the index nor NumPy.
    from pipelines.addresses.index import AddressIndex

    districts = [Area(*district) for district in AddressIndex(None).districts]
    return [*dict.fromkeys(Area(area.county) for area in districts), *districts]


@cache
def _areas_by_spelling() -> dict[str, list[Area]]:
    """With and without the 縣, 市 or 區. A name that several share, such as 新竹, means them all."""
    areas = defaultdict(list)
    for area in _all_areas():
        name = area.district or area.county
        spellings = {name, name[:-1] if len(name) > 2 else name}
        if area.district:
            spellings |= {county + part for county in (area.county, area.county[:-1]) for part in spellings}
        for spelling in spellings:
            areas[_spelling(spelling)].append(area)
    return dict(areas)
