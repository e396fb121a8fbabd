"""Reads the coordinates that a page gives in JSON-LD, map links and embedded maps."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from pipelines.pages.json_ld_values import strings_in
from pipelines.positions.geometry import to_point
from pipelines.records import Page

_LAT, _LON = r"(?P<lat>2[1-6]\.\d{4,20})", r"(?P<lon>1(?:1[89]|2[0-2])\.\d{4,20})"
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


def page_points(page: Page) -> Iterator[PagePoint]:
    for (_, end), thing in page.json_ld:
        for url in (
            _as_link(thing.get("geo")),
            *strings_in(thing.get("hasMap")),
            *strings_in(thing.get("sameAs")),
        ):
            yield from _in_link(end, url)
    for offset, url in page.links:
        yield from _in_link(offset, url)


def _as_link(geo: Any) -> str:
    return f"geo:{geo.get('latitude')},{geo.get('longitude')}" if isinstance(geo, dict) else ""


def _in_link(offset: int, url: str) -> Iterator[PagePoint]:
    if "." not in url:
        return
    if "%2C" in url or "%2c" in url or "%21" in url:
        url = unquote(url)
    for pattern in (*_PINS, _EMBED):
        if found := pattern.search(url):
            point, exact = to_point(float(found["lat"]), float(found["lon"])), pattern is not _EMBED
            yield PagePoint(offset, point if exact else point + _EMBED_SHIFT, exact)
            return
