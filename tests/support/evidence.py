"""Invented mentions, and a store to put them in."""

from dataclasses import replace
from datetime import UTC, date, datetime
from functools import cache

import pytest
from sqlalchemy import select

from pipelines.addresses.finder import AddressFinder
from pipelines.records import Attributes, Event, Mention, MinedPage
from pipelines.settings import MiningSettings
from store.places.resolving import resolve_pending
from store.places.saving import FetchedMentions, save_pages
from store.schema.places import changes, duplicates, places

NOW = datetime(2026, 10, 20, 4, tzinfo=UTC)
SETTINGS = MiningSettings(threshold=0.7)
HOME = "臺北市大安區永康街12號"
ELSEWHERE = "臺北市中山區松江路300號"


@cache
def finder():
    return AddressFinder()


def event(kind, when=None, confidence=0.9, **details):
    return Event(kind, confidence, f"{kind} {when}", when, **details)


def mention(name, address=HOME, confidence=0.9, published=None, phone=None, **details):
    details.setdefault("attributes", Attributes(phone=phone))
    return Mention(
        url="",
        name=name,
        address=finder().parse(address),
        address_text=address,
        confidence=confidence,
        verified=confidence >= SETTINGS.threshold,
        excerpt=f"{name} {address}",
        published=published and date.fromisoformat(published),
        **details,
    )


def page(url, *mentions):
    """A URL with no scheme gets one, and one with no dot becomes a site of its own."""
    url = url if "://" in url else f"https://{url}" if "." in url else f"https://{url}.example/"
    return MinedPage(url, [replace(one, url=url) for one in mentions])


class PlaceTable:
    def __init__(self, store):
        self.store = store

    def save(self, *pages, fetched_at=NOW, version="v1"):
        with self.store.write() as connection:
            save_pages(connection, [FetchedMentions(one, fetched_at) for one in pages], version, fetched_at)

    def resolve(self, now=NOW, limit=1000, batches=10_000):
        for _ in range(batches):
            with self.store.write() as connection:
                if not resolve_pending(connection, SETTINGS, now, limit).listings:
                    return

    def add(self, *pages, now=NOW, version="v1"):
        """Save and resolve the pages, and return the verified places."""
        self.save(*pages, fetched_at=now, version=version)
        self.resolve(now)
        return self.places()

    def rows(self, query):
        with self.store.read() as connection:
            return connection.execute(query).all()

    def places(self, *states):
        query = select(places).where(places.c.state.in_(states or ["verified"]))
        return sorted(self.rows(query), key=lambda place: (place.name, place.address))

    def names(self, *states):
        return [place.name for place in self.places(*states)]

    def get(self, place_id):
        return self.rows(select(places).where(places.c.id == place_id))[0]

    def changes(self):
        return self.rows(select(changes).order_by(changes.c.sequence))

    def kinds(self):
        return [change.kind for change in self.changes()]

    def duplicates(self):
        return self.rows(select(duplicates))


@pytest.fixture
def table(store):
    """On each database in turn."""
    return PlaceTable(store)


@pytest.fixture
def quick_table(sqlite_store):
    """For rules that owe nothing to the database."""
    return PlaceTable(sqlite_store)
