import random
from datetime import UTC, datetime, timedelta

import pytest
from yarl import URL

from crawler import strategy
from crawler.areas import find_areas
from crawler.sources.apis import Searxng
from store.searches import PastSearch

START = datetime(2027, 1, 1, tzinfo=UTC)
SOURCE = Searxng("https://search.test")
AREAS = find_areas(["基隆市", "新竹市", "嘉義市"])


def search_for_a_day(history, day, searches, places_for):
    """Return the day's choices, having added them to the history."""
    now, chosen = START + timedelta(days=day), []
    planner = strategy.Strategy([SOURCE], AREAS, run_id=day)
    while len(chosen) < searches and (choice := planner.choose(history, now)):
        places = places_for(choice.search)
        history.append(PastSearch(choice.search, day, now, places, f"{choice.url}&next", None, places))
        chosen.append(choice)
    return chosen


def test_searches_move_to_what_yields_and_some_still_explore():
    noise = random.Random(1)

    def places_for(search):
        rate = (6 if "嘉義市" in search.query else 1) * (3 if "熄燈" in search.query else 1) / search.page**3
        return int(noise.uniform(0, rate))

    history = []
    days = [search_for_a_day(history, day, 20, places_for) for day in range(8)]
    last = [choice.search.query for day in days[-3:] for choice in day]
    assert 0.7 < sum("嘉義市" in query for query in last) / len(last) < 1
    assert "嘉義市" in days[-1][0].search.query or "熄燈" in days[-1][0].search.query
    assert sum("熄燈" in query for query in last) > 2 * len(last) / len(SOURCE.phrases)


def test_each_query_is_asked_once_a_day_and_barren_ones_are_not_paged():
    history = []
    first = search_for_a_day(history, 0, 1000, lambda _: 0)
    assert len({choice.search for choice in first}) == len(first) == len(AREAS) * len(SOURCE.phrases)
    assert search_for_a_day(history, 0.5, 1, lambda _: 0) == []
    assert len(search_for_a_day(history, 1, 1, lambda _: 0)) == 1


def test_a_rich_query_is_paged_as_far_as_its_source_allows():
    chosen = search_for_a_day([], 0, 20, lambda search: 50 if search.query.endswith("市 新開幕") else 0)
    pages = [choice.search.page for choice in chosen if choice.search.query == chosen[0].search.query]
    assert pages == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(("days_later", "window"), [(1, "week"), (10, "month"), (40, "year")])
def test_the_window_of_recency_covers_the_time_since_a_query_was_asked(days_later, window):
    history = []
    search_for_a_day(history, 0, 1000, lambda _: 0)
    (choice,) = search_for_a_day(history, days_later, 1, lambda _: 0)
    assert URL(choice.url).query["time_range"] == window
