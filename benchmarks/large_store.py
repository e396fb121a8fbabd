"""Builds a large store: one day's crawl goes through the real code, and SQL copies it to earlier days."""

import math
import random
from datetime import timedelta

from sqlalchemy import Column, Date, Integer, MetaData, Table, Text, insert, select

from pipelines.addresses.finder import AddressFinder
from pipelines.addresses.gazetteer import read_table
from pipelines.positions.locator import Locator
from pipelines.records import Event, Mention, MinedPage
from pipelines.settings import MiningSettings
from store import runs
from store.browsing import count_places
from store.database import is_sqlite, utc_now
from store.places.resolving import resolve_pending
from store.places.saving import FetchedMentions, save_pages
from store.schema.base import UtcTime, whole_schema
from store.schema.basemap import base_matches, base_places
from store.schema.crawl import searches, urls
from store.schema.places import places

PLACES_A_DAY = 10_000
SEARCHES_A_DAY = 500
SOURCES = ("searxng", "brave", "ptt-food", "feeds")
PHRASES = ("新開幕", "試營運", "歇業", "搬遷")
EVENTS = {None: 80, "opened": 15, "closed": 4, "moved": 1}
DAYS = Table(
    "days",
    MetaData(),
    Column("back", Integer),
    Column("prefix", Text),
    Column("moment", UtcTime),
    Column("opened", Date),
    prefixes=["TEMPORARY"],
)


def _id(column):
    """A copy's id, which sorts before those of later days."""
    return {column: f"prefix || substr({column}, 3)"}


def _keys(*columns):
    return {column: f"{column} / 2 + back" for column in columns}


def _numbers(*columns):
    return {column: f"{column} + back * 100000" for column in columns}


def _suffixed(*columns):
    return {column: f"{column} || '-' || back" for column in columns}


#: For each table that is copied, the columns that differ in a copy.
COPIED = {
    "places": _id("id")
    | _keys("door_key", "street_key")
    | _suffixed("door", "found_url")
    | dict.fromkeys(("created_at", "updated_at"), "moment")
    | {
        "verified_at": "CASE WHEN verified_at IS NOT NULL THEN moment END",
        "opened_about": "CASE WHEN opened_about IS NOT NULL THEN opened END",
        "lat": "lat + back % 10 * 0.0002",
        "lon": "lon + back / 10 * 0.0002",
        "draw": "draw % 1000003 * (back + 1000) % 1000003 * 2000",
    },
    "listings": _id("place_id") | _keys("id", "door_key", "street_key", "name_key", "origin_key"),
    "mentions": _numbers("id") | _keys("listing_id", "url_key") | _suffixed("url"),
    "changes": _id("place_id") | _numbers("sequence") | {"changed_at": "moment"},
    "duplicates": _id("place_id") | _id("other_id"),
    "base_matches": _id("place_id"),
    "searches": _numbers("id") | {"asked_at": "moment"},
    "urls": _numbers("id", "search_id") | _suffixed("url") | {"fetched_at": "moment"},
    "place_terms": _id("place_id"),
}


def _pages(data, chance, today):
    """Registry rows, each with one to three pages. One in eleven is in doubt."""
    finder, locator = AddressFinder(), Locator()
    rows = [(row["name"], row["address"]) for row in read_table(data, "pois.csv.gz")]
    chance.shuffle(rows)
    sure = 0
    for number, (name, text) in enumerate(rows):
        if sure == PLACES_A_DAY:
            return
        if not (address := finder.parse(text)):
            continue
        is_sure = chance.random() > 1 / 11
        sure += is_sure
        (kind,) = chance.choices(list(EVENTS), list(EVENTS.values()))
        event = kind and Event(kind, 0.9, f"{name}的最新消息。", today.isoformat())
        for site in range(chance.choice((1, 1, 1, 2, 3)) if is_sure else 1):
            url = f"https://site{(number + site) % 200}.example/{number}"
            excerpt = f"{'今天來到巷子裡的這家店，' * 6}\n店名：{name}\n地址：{text}"
            confidence = chance.uniform(0.8, 1) if is_sure else chance.uniform(0.2, 0.5)
            details = {"published": today, "event": event, "position": locator.locate(address)}
            yield MinedPage(url, [Mention(url, name, address, text, confidence, is_sure, excerpt, **details)])


def crawl_one_day(store, data):
    chance, now = random.Random(1), utc_now()
    pages = list(_pages(data, chance, now.date()))
    with store.write() as connection:
        save_pages(connection, [FetchedMentions(page, now) for page in pages], "benchmark", now)
        while resolve_pending(connection, MiningSettings(), now).listings:
            pass
        asked = [
            {"id": n + 1, "source": SOURCES[n % 4], "query": f"第{n // 4}區 {PHRASES[n % 4]}"}
            for n in range(SEARCHES_A_DAY)
        ]
        connection.execute(insert(searches).values(page=1, asked_at=now), asked)
        done = {"site": "", "kind": "page", "depth": 1, "state": "done", "attempts": 0}
        connection.execute(
            insert(urls).values(**done, queued_at=now, due_at=now, fetched_at=now),
            [
                {"url": page.url, "source": search["source"], "search_id": search["id"]}
                for page, search in zip(pages, chance.choices(asked, k=len(pages)), strict=True)
            ],
        )
        known = connection.execute(select(places.c.id, places.c.name).where(places.c.draw % 3 == 0)).all()
        connection.execute(
            insert(base_places).values(terms="", site_key=0, import_id=1), [row._asdict() for row in known]
        )
        connection.execute(
            insert(base_matches).values(score=1, at_former_address=False),
            [{"place_id": row.id, "base_id": row.id} for row in known],
        )
    return now


def copy_to_earlier_days(store, now, least_places):
    with store.read() as connection:
        days = math.ceil(least_places / count_places(connection)["verified"])
    moments = {back: now - timedelta(days=back) for back in range(days - 1, -1, -1)}
    with store.write() as connection:
        DAYS.create(connection)
        for back, moment in moments.items():
            run = runs.start_run(connection, moment, moment)
            runs.add_counts(connection, run.id, {"searches": SEARCHES_A_DAY, "pages": PLACES_A_DAY * 2})
            runs.finish_run(connection, run.id, "finished", moment)
            if back:
                day = {"prefix": f"km0{days - back:04}", "moment": moment, "opened": moment.date()}
                connection.execute(insert(DAYS).values(back=back, **day))
        for name, changed in COPIED.items():
            table = whole_schema().tables[name]
            for index in table.indexes:
                index.drop(connection)
            columns = [column.name for column in table.columns]
            values = ", ".join(changed.get(column, column) for column in columns)
            # Rows lie in the order in which crawls would have written them, or in that of their key.
            rows = f"{name} CROSS JOIN days" if name == "place_terms" else f"days CROSS JOIN {name}"
            connection.exec_driver_sql(
                f"INSERT INTO {name} ({', '.join(columns)}) SELECT {values} FROM {rows}",
                execution_options={"no_parameters": True},
            )
            for index in table.indexes:
                index.create(connection)
    with store.connect() as connection:
        if not is_sqlite(connection):
            # What autovacuum would have done meanwhile.
            connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql("VACUUM ANALYZE")
