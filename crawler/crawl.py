"""Runs a crawl."""

import asyncio
import math
import time
from contextlib import closing
from typing import Protocol, cast

from scrapy.crawler import Crawler

from crawler.garbage import rarer_garbage_collection
from crawler.network.shared_pacing import SharedPace
from crawler.settings import CrawlSettings
from crawler.spider import SCRAPY_SETTINGS, PlacesSpider, Shift
from crawler.store_thread import StoreThread
from store.database import Store


class Flag(Protocol):
    def is_set(self) -> bool: ...


def crawl(
    store: Store,
    settings: CrawlSettings,
    run_id: int,
    owner: str,
    *,
    redis_url: str | None = None,
    seconds: float | None = None,
    stop: Flag | None = None,
) -> bool:
    """Search and fetch for a run, beside any other nodes, and save the pages for extraction.

    Returns True when this node has no search left and no URL is due soon on any node. Returns False, with its
    leases handed back, once `seconds` have passed, `stop` is set, or the run is paused, over or out of time.
    """
    ends = time.monotonic() + (math.inf if seconds is None else seconds)
    interrupted = asyncio.Event()

    def is_over() -> bool:
        return time.monotonic() >= ends or interrupted.is_set() or bool(stop and stop.is_set())

    with closing(StoreThread(store)) as thread, rarer_garbage_collection():
        shared_pace = SharedPace(redis_url) if redis_url else None
        return asyncio.run(_run(Shift(settings, thread, shared_pace, run_id, owner, is_over), interrupted))


async def _run(shift: Shift, interrupted: asyncio.Event) -> bool:
    crawler = Crawler(PlacesSpider, SCRAPY_SETTINGS)
    crawling = asyncio.create_task(crawler.crawl_async(shift=shift))
    try:
        await asyncio.shield(crawling)
    except asyncio.CancelledError:
        # Ctrl-C arrives as a cancellation. What has been fetched is saved before it takes effect.
        interrupted.set()
        await crawling
        raise
    finally:
        if shift.shared_pace:
            await shift.shared_pace.close()
    return await cast(PlacesSpider, crawler.spider).result
