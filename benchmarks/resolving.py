"""Times saving and resolving mentions: as the store fills, and on awkward pages.

python -m benchmarks.resolving --data ../shared [--mentions N] [--store URL of an empty database]
"""

import argparse
import gc
import random
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from pipelines.addresses.finder import AddressFinder
from pipelines.addresses.records import Address
from pipelines.matching.labels import listing_of, read_registry
from pipelines.matching.listing import Listing
from pipelines.records import Mention, MinedPage, Position
from pipelines.settings import MiningSettings
from store.database import Store, open_store, utc_now
from store.places.resolving import resolve_pending
from store.places.saving import FetchedMentions, save_pages

BATCH, MEASURED = 300, 3000
EXCERPT = "這是一段關於這家店的文字。" * 15
page_numbers = count()


def page_of(listings: Sequence[Listing]) -> MinedPage:
    number = next(page_numbers)
    url, position = f"https://site{number % 500}.example/{number}", Position(25, 121.5, "road", "road_model")
    return MinedPage(
        url,
        [
            Mention(url, name, address, str(address), 0.9, True, EXCERPT, position=position)
            for name, address, *_ in listings
        ],
    )


def fill(store: Store, pages: Sequence[MinedPage], settings: MiningSettings) -> None:
    """Save and resolve, in transactions of the size that workers use."""
    for start in range(0, len(pages), BATCH):
        with store.write() as connection:
            fetched = [FetchedMentions(page, utc_now()) for page in pages[start : start + BATCH]]
            save_pages(connection, fetched, "benchmark", utc_now())
        while True:
            with store.write() as connection:
                if not resolve_pending(connection, settings, utc_now(), BATCH).listings:
                    break


def milliseconds_a_mention(store: Store, pages: Sequence[MinedPage]) -> float:
    """This process's CPU time, which on PostgreSQL leaves out the server's."""
    # A worker holds one batch, so the collector should not be timed scanning all the workloads.
    gc.freeze()
    started = time.process_time()
    fill(store, pages, MiningSettings())
    return (time.process_time() - started) * 1000 / sum(len(page.mentions) for page in pages)


def workloads(listings: list[Listing]) -> Iterator[tuple[str | None, list[MinedPage]]]:
    """A workload with no title only prepares the next."""
    pages, names = [page_of([listing]) for listing in listings], [listing.name for listing in listings]
    mall = Address("臺北市", "信義區", road="松智路", number="9999")
    footer = Listing("霧鹿日報", mall._replace(number="9997"))
    doors = [mall._replace(road="松勇路", number=str(number)) for number in range(1000, 1000 + MEASURED)]

    def mixed(start: int, extra: Sequence[Listing]) -> list[MinedPage]:
        """Ordinary pages, with one of `extra` on every hundredth."""
        ordinary = listings[start : start + MEASURED]
        return [page_of([extra[at // 100]] if at % 100 == 0 else [one]) for at, one in enumerate(ordinary)]

    yield None, pages[:BATCH] + [page_of([one._replace(name=one.name + "二店")]) for one in listings[:9]]
    yield "an empty store", pages[BATCH : BATCH + MEASURED]
    yield None, pages[BATCH + MEASURED : -MEASURED]
    yield f"a store of {len(pages) - MEASURED:,} mentions", pages[-MEASURED:]
    yield "the same pages again", pages[-MEASURED:]
    yield (
        f"one page, one name at {MEASURED:,} doors of a road",
        [page_of([Listing("霧鹿咖啡", door) for door in doors])],
    )
    yield (
        f"one page, {MEASURED:,} names at one door",
        [page_of([Listing(name, doors[0]._replace(number="999")) for name in names[:MEASURED]])],
    )
    yield None, [page_of([Listing(name, mall) for name in names[:500]])]
    yield "1% of pages in a mall of 500 shops", mixed(0, [Listing(name, mall) for name in names[480:]])
    yield None, [page_of([footer]) for _ in range(10_000)]
    yield "1% of pages with a footer seen 10,000 times", mixed(MEASURED, [footer] * MEASURED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--mentions", type=int, default=100_000)
    parser.add_argument("--store")
    options = parser.parse_args()
    finder, rows = AddressFinder(), random.Random(0).sample(read_registry(options.data), options.mentions)
    listings = [listing for row in rows if (listing := listing_of(row, finder))]
    print("| workload | CPU ms a mention |\n|---|--:|")
    with (
        tempfile.TemporaryDirectory() as folder,
        open_store(options.store or f"{folder}/b.db", create=True) as store,
    ):
        for title, pages in workloads(listings):
            cost = milliseconds_a_mention(store, pages)
            if title:
                print(f"| {title} | {cost:.2f} |", flush=True)


if __name__ == "__main__":
    main()
