"""A small town of invented shops, and ways to look at the public tables."""

from datetime import date

from sqlalchemy import select

from pipelines.records import Attributes, Position
from store.exports.filters import PlaceFilter
from store.exports.reading import read_changes, read_places
from store.schema.basemap import base_places
from tests.support.evidence import ELSEWHERE, HOME, event, mention, page

TODAY = date(2026, 10, 20)
PIN = Position(25.0321, 121.5298, "interpolated", "road_model")
CAFE = mention(
    "霧鹿咖啡",
    "台北市大安區永康街12號2樓",
    0.97,
    "2026-10-08",
    aliases=("Misty Deer",),
    event=event("opened", "2026-10-05"),
    position=PIN,
    attributes=Attributes(
        "+886223450000", "Mo-Fr 09:00-18:00", "霧鹿", "永康店", "https://deer.example/", "cafe"
    ),
)
RAMEN = mention("石階拉麵", ELSEWHERE, 0.9, position=Position(25.0601, 121.5332, "house", "page"))
UNPINNED = mention(
    "稻浪米食",
    "花蓮縣富里鄉無名路5號",
    0.8,
    "2026-09-02",
    event=event("closed", "2026-08"),
    position=Position(23.18, 121.25, "district", "road_model"),
)
DOUBTFUL = mention("也許小吃", HOME.replace("12", "40"), 0.3)
TOWN = [page("a", CAFE), page("b", RAMEN), page("c", UNPINNED), page("d", DOUBTFUL)]


def places_by_name(store, **wanted):
    with store.read() as connection:
        rows = read_places(connection, PlaceFilter.checked(**{"as_of": TODAY} | wanted))
        return {row["name"]: row for row in rows}


def feed(store, after=0, limit=None):
    with store.read() as connection:
        return list(read_changes(connection, PlaceFilter(as_of=TODAY), after=after, limit=limit))


def base_map(store, *columns):
    """Every row, or just these columns of it, in order of id."""
    query = select(*base_places.c[columns]) if columns else select(base_places)
    with store.read() as connection:
        return connection.execute(query.order_by(base_places.c.id)).all()
