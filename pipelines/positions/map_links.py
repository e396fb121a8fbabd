"""Reads the coordinates that a page gives in JSON-LD, map links and embedded maps."""

import re
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import unquote

from pipelines.pages.json_ld_values import strings_in
from pipelines.positions.geometry import to_point
from pipelines.records import Page

_LAT, _LON = r"(?P<lat>2[1-6]\.\d{4,20})", r"(?P<lon>1(?:1[89]|2[0-2])\.\d{4,20})"
_LATITUDE = re.compile(_LAT)
# `@lat,lon` is left out: it is where the writer's window was centred, some 250 m from the pin at best.
_PINS = [
    re.compile(f"!3d{_LAT}!4d{_LON}"),
    re.compile(
        f"(?:[?&](?:q|query|daddr|destination|coordinate)=(?:loc:)?|/(?:place|search)/|geo:)"
        f"{_LAT}[,+ ]{{1,3}}{_LON}"
    ),
    re.compile(f"mlat={_LAT}&mlon={_LON}"),
]
#: An embedded Google map at street zoom, where `1d` is about 3,600.
_EMBED = re.compile(rf"!1d3[4-7]\d\d(?:\.\d{{1,20}})?!2d{_LON}!3d{_LAT}")
#: Its centre lies this many metres west of the pin, to make room for the side panel.
_EMBED_SHIFT = 240


class PagePoint(NamedTuple):
    offset: int
    point: complex
    #: A pin, rather than a place worked out from the centre of a map.
    exact: bool


OFFSET = attrgetter("offset")


def page_points(page: Page) -> list[PagePoint]:
    """In page order."""
    links: list[tuple[int, str]] = []
    for (_, end), thing in page.json_ld:
        if isinstance(geo := thing.get("geo"), dict):
            links.append((end, f"geo:{geo.get('latitude')},{geo.get('longitude')}"))
        for name in ("hasMap", "sameAs"):
            if name in thing:
                links += [(end, url) for url in strings_in(thing[name])]
    points = [_in_link(offset, url) for offset, url in links + page.links if _LATITUDE.search(url)]
    return sorted(filter(None, points), key=OFFSET)


def _in_link(offset: int, url: str) -> PagePoint | None:
    if "%2C" in url or "%2c" in url or "%21" in url:
        url = unquote(url)
    for pattern in (*_PINS, _EMBED):
        if found := pattern.search(url):
            point, exact = to_point(float(found["lat"]), float(found["lon"])), pattern is not _EMBED
            return PagePoint(offset, point if exact else point + _EMBED_SHIFT, exact)
    return None
