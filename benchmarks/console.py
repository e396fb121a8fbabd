"""How long the console's pages take to answer over HTTP, with a million places."""

import argparse
import random
import re
import tempfile
import threading
import time
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import httpx
import numpy as np
from sqlalchemy import select

from benchmarks.large_store import PLACES_A_DAY, copy_to_earlier_days, crawl_one_day
from kaimu.console.server import open_console
from kaimu.console.viewport import ZOOMS, Viewport, project
from pipelines.taiwan.regions import REGION_CODES
from store.browsing import count_places, cursor_of, records
from store.database import open_store
from store.exports.filters import NOVELTIES, STATUSES
from store.schema.places import places
from workers.settings import Settings

TARGET_MILLISECONDS = 200
COMMON_WORDS = ("咖啡", "餐廳", "小吃", "民宿", "中山路", "中正路", "店", "麵")


def requests_about(place, chance):
    """One request of each kind. Names, counties and views come from a place that was drawn at random."""
    view = Viewport(chance.choice(ZOOMS), project(place["lat"], place["lon"]))
    start = chance.randrange(max(len(place["name"]) - 1, 1))
    day = (place["verified_at"] - timedelta(days=chance.randrange(30))).date()
    filters = {
        "county": chance.choice(list(REGION_CODES)),
        "status": chance.choice(STATUSES),
        "novelty": chance.choice(NOVELTIES),
        "min_confidence": chance.choice((0.8, 0.9, 0.99)),
        "opened_since": day,
        "found_since": day,
    }
    cursor = cursor_of(place | {"found_at": place["verified_at"]})
    return {
        "operations": ("/", {}),
        "places": ("/places", {}),
        "a later page": ("/places", {"after": cursor}),
        "one filter": ("/places", dict(chance.sample(list(filters.items()), 1))),
        "three filters": ("/places", dict(chance.sample(list(filters.items()), 3))),
        "search: a name": ("/places", {"q": place["name"]}),
        "search: two characters": ("/places", {"q": place["name"][start : start + 2]}),
        "search: a common word": ("/places", {"q": chance.choice(COMMON_WORDS)}),
        "search: two words": ("/places", {"q": f"{place['name'][:2]} {chance.choice(COMMON_WORDS)}"}),
        "search and county": ("/places", {"q": chance.choice(COMMON_WORDS), "county": place["county"]}),
        "map moved": ("/places", {"view": view}),
        "map backdrop": ("/backdrop.svg", {"view": view}),
        "a place": (f"/places/{place['id']}", {}),
        "review": ("/review", {"queue": chance.choice(("doubtful", "duplicates", "audit"))}),
        "API: places": ("/api/v1/places", {"after": cursor}),
        "API: changes": ("/api/v1/changes", {"after": chance.randrange(PLACES_A_DAY)}),
        "metrics": ("/metrics", {}),
    }


@contextmanager
def client_of(location):
    with open_console(Settings(store=location), 0) as (server, listener):
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx.Client(base_url=address, headers={"Origin": address}, timeout=600) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def measure(store, rounds, only):
    """Milliseconds by kind of request, on the clock and of this process's CPU."""
    chance, times = random.Random(2), {}
    with store.read() as connection:
        located = select(places).where(places.c.state == "verified", places.c.lat.is_not(None))
        sample = records(connection, located.order_by(places.c.draw).limit(rounds + 1))
        today = located.order_by(places.c.verified_at.desc(), places.c.id.desc())
        to_judge = records(connection, today.limit(rounds + 1))

    def timed(kind, method, path, **options):
        if only and not re.search(only, kind):
            return None
        started, cpu = time.perf_counter(), time.process_time()
        response = client.request(method, path, follow_redirects=True, **options).raise_for_status()
        times.setdefault(kind, []).append((time.perf_counter() - started, time.process_time() - cpu))
        return response

    with client_of(store.location) as client:
        for place, judged in zip(sample, to_judge, strict=True):
            for kind, (path, query) in requests_about(place, chance).items():
                timed(kind, "GET", path, params={name: str(value) for name, value in query.items()})
            verdict = {"place_id": judged["id"], "verdict": "accept"}
            if page := timed("accept, and next case", "POST", "/decisions/verdict", data=verdict):
                decision = re.search(r'name="decision_id" value="(\d+)"', page.text)[1]
                client.post("/decisions/undo", data={"decision_id": decision})
    # The first round waits for the models, the templates and the first count of the totals.
    return {kind: np.array(taken[1:]) * 1000 for kind, taken in times.items()}


def report(store, rounds, only):
    with store.read() as connection:
        print(f"\n{count_places(connection)['verified']:,} verified places; milliseconds")
    times = measure(store, rounds, only)
    times["all"] = np.concatenate(list(times.values()))
    print(f"{'':24}{'median':>8}{'p95':>8}{'most':>8}{'CPU p95':>9}")
    for kind, taken in times.items():
        (median, _), (p95, cpu), (most, _) = np.percentile(taken, (50, 95, 100), axis=0)
        over = "  over the target" if p95 > TARGET_MILLISECONDS else ""
        print(f"{kind:24}{median:8.0f}{p95:8.0f}{most:8.0f}{cpu:9.0f}{over}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds registry/")
    parser.add_argument("--places", type=int, default=1_000_000, help="the least number of verified places")
    parser.add_argument("--store", help="a scratch store to keep; one that this has filled is used again")
    parser.add_argument("--rounds", type=int, default=100, help="requests of each kind")
    parser.add_argument("--only", help="a pattern for the kinds of request to time")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_store(arguments.store or Path(scratch, "large.db"), create=True) as store,
    ):
        with store.read() as connection:
            is_empty = not count_places(connection)
        if is_empty:
            now = crawl_one_day(store, arguments.data)
            copy_to_earlier_days(store, now, arguments.places)
        report(store, arguments.rounds, arguments.only)


if __name__ == "__main__":
    main()
