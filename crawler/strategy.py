"""Chooses the next search to discover with, by the new places that searches like it have yielded.

A query is expected to yield what its source, county, area and phrase each have, relative to the average;
its own record counts for more the longer it is. Some searches go to a random query instead, so that one
unlucky result condemns nothing for ever.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from crawler.areas import Area
from crawler.sources.base import Recency, SearchSource
from store.searches import PastSearch, Search

HISTORY = timedelta(days=45)
EXPLORING_SHARE = 0.15
#: A little under a day, so that a daily run may ask what yesterday's did.
REPEAT_AFTER = timedelta(hours=20)
_HALF_LIFE = timedelta(days=14)
#: How many searches' worth of evidence the expectation for a new query or trait is worth.
_PRIOR_WEIGHT = 2.0
_PRIOR_PLACES = 2.0
_DISTRICT_PRIOR = 0.8
# These two were chosen by the distinct pages found in replays of the training pages.
_NEXT_PAGE_SHARE = 0.6
_OVERLAP = 0.4
#: Until a search's pages have been mined, each new one counts as this many places.
_PLACES_A_NEW_PAGE = 0.5
_MINING_LAG = timedelta(minutes=10)
_IN_FLIGHT = timedelta(minutes=2)
_TRIES = 2

Key = tuple[str, str]


class Choice(NamedTuple):
    search: Search
    url: str


class _Query(NamedTuple):
    source: SearchSource
    prior: float
    traits: tuple[Key, ...]


class _Tally:
    """Places found beside places expected, both fading with age."""

    def __init__(self) -> None:
        self._found: defaultdict[Key, float] = defaultdict(float)
        self._expected: defaultdict[Key, float] = defaultdict(float)

    def add(self, key: Key, found: float, expected: float, weight: float) -> None:
        self._found[key] += weight * found
        self._expected[key] += weight * expected

    def ratio(self, key: Key) -> float:
        prior = _PRIOR_WEIGHT * _PRIOR_PLACES
        return (self._found.get(key, 0) + prior) / (self._expected.get(key, 0) + prior)


class Strategy:
    def __init__(self, sources: Iterable[SearchSource], areas: Sequence[Area], run_id: int) -> None:
        self._run_id = run_id
        self._queries: dict[Key, _Query] = {}
        for source in sources:
            for phrase, prior in source.phrases.items():
                for area in areas:
                    query = source.query(area, phrase)
                    where = [("county", area.county), ("area", str(area))] if query != phrase else []
                    traits = (("source", source.name), ("phrase", phrase), *where)
                    weight = prior * (_DISTRICT_PRIOR if where and area.district else 1)
                    self._queries.setdefault((source.name, query), _Query(source, weight, traits))

    def retire(self, source: str) -> None:
        self._queries = {key: query for key, query in self._queries.items() if query.source.name != source}

    def choose(self, history: Sequence[PastSearch], now: datetime) -> Choice | None:
        """None when every query has been asked lately and no next page is worth reading."""
        past = [entry for entry in history if entry.search[:2] in self._queries]
        closed = self._closed(past, now)
        fresh = [key for key in self._queries if Search(*key) not in closed]
        # Seeded from the store, so that a run makes the same choices however it is split into shifts.
        chance = random.Random(f"{self._run_id} {len(past)}")
        if fresh and past and chance.random() < EXPLORING_SHARE:
            return self._first_page(chance.choice(fresh), history, now)
        expected = self._less_overlap(self._expected_yields(past, now), past)
        best = max(fresh, key=expected.__getitem__, default=None)
        promise, deeper = max(self._next_pages(past, closed, now), default=(0, None))
        if deeper and (best is None or promise > expected[best]):
            return deeper
        return self._first_page(best, history, now) if best else None

    def _closed(self, past: Sequence[PastSearch], now: datetime) -> set[Search]:
        """What was answered lately, may be in flight on another node, or keeps failing in this run."""
        closed, failures = set(), Counter[Search]()
        for entry in past:
            age, is_this_run = now - entry.asked_at, entry.run_id == self._run_id
            if entry.new_urls is not None:
                if is_this_run or age < REPEAT_AFTER:
                    closed.add(entry.search)
            elif is_this_run:
                failures[entry.search] += 1
                if failures[entry.search] >= _TRIES or (entry.error is None and age < _IN_FLIGHT):
                    closed.add(entry.search)
        return closed

    def _expected_yields(self, past: Sequence[PastSearch], now: datetime) -> dict[Key, float]:
        """Fits one kind of trait after another, each to what the earlier ones leave unexplained."""
        answered = [entry for entry in past if entry.new_urls is not None and entry.search.page == 1]
        observed = [(entry.search[:2], _places_of(entry, now), _weight_of(entry, now)) for entry in answered]
        expected = {key: _PRIOR_PLACES * query.prior for key, query in self._queries.items()}
        # The last step takes each query as a trait of its own.
        for step in range(5):
            traits = {
                key: query.traits[step] if step < len(query.traits) else key
                for key, query in self._queries.items()
            }
            tally = _Tally()
            for key, places, weight in observed:
                tally.add(traits[key], places, expected[key], weight)
            expected = {key: value * tally.ratio(traits[key]) for key, value in expected.items()}
        return expected

    def _less_overlap(self, expected: dict[Key, float], past: Sequence[PastSearch]) -> dict[Key, float]:
        """Queries with words in common find many of the same pages, so each pays less than the last."""
        this_run = (self._queries[entry.search[:2]] for entry in past if entry.run_id == self._run_id)
        asked = Counter(trait for query in this_run for trait in query.traits if trait[0] != "source")
        return {
            key: value / math.prod(1 + asked[trait] for trait in self._queries[key].traits) ** _OVERLAP
            for key, value in expected.items()
        }

    def _next_pages(
        self, past: Sequence[PastSearch], closed: set[Search], now: datetime
    ) -> Iterator[tuple[float, Choice]]:
        for entry in past:
            if entry.run_id == self._run_id and entry.next_url and entry.new_urls:
                search = entry.search._replace(page=entry.search.page + 1)
                if search not in closed and search.page <= self._queries[search[:2]].source.max_pages:
                    yield _NEXT_PAGE_SHARE * _places_of(entry, now), Choice(search, entry.next_url)

    def _first_page(self, key: Key, history: Sequence[PastSearch], now: datetime) -> Choice:
        search = Search(*key)
        earlier = [entry for entry in history if entry.run_id != self._run_id and entry.new_urls is not None]
        asked = [entry.asked_at for entry in earlier if entry.search == search]
        recency = _recency(now - max(asked) if asked else HISTORY) if earlier else None
        return Choice(search, self._queries[key].source.search_url(search.query, recency))


def _places_of(entry: PastSearch, now: datetime) -> float:
    unmined = (entry.new_urls or 0) * _PLACES_A_NEW_PAGE if now - entry.asked_at < _MINING_LAG else 0
    return max(entry.new_places, unmined)


def _weight_of(entry: PastSearch, now: datetime) -> float:
    return float(0.5 ** ((now - entry.asked_at) / _HALF_LIFE))


def _recency(since_asked: timedelta) -> Recency:
    """A window well over the gap, since engines take days to index a page."""
    if since_asked < timedelta(days=4):
        return "week"
    return "month" if since_asked < timedelta(days=24) else "year"
