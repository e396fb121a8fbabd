"""Mines files with no store: in order, as a stream, and on every core when there is enough to share."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from itertools import chain, islice
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

import orjson

from pipelines.errors import KaimuError
from pipelines.mining import Miner
from pipelines.pages.archives import files_in, read_pages
from pipelines.records import Mention, RawPage
from pipelines.settings import MiningSettings

PAGES_A_BATCH, BYTES_A_BATCH = 200, 4 * 2**20
#: Fewer batches than this are mined sooner than other processes could start.
WORTH_SHARING = 6


class Failure(NamedTuple):
    reason: str
    #: False for one refused page of an archive, as any large crawl has some.
    is_file: bool


class Extracted(NamedTuple):
    json_lines: bytes
    failures: list[Failure]


Batch = list[RawPage | Failure]


def row_of(mention: Mention) -> dict[str, Any]:
    address, event, position, details = mention.address, mention.event, mention.position, mention.attributes
    return {
        "url": mention.url,
        "name": mention.name,
        "aliases": list(mention.aliases),
        "address": str(address),
        "address_text": mention.address_text,
        "county": address.county,
        "district": address.district,
        "confidence": mention.confidence,
        "verified": mention.verified,
        "event": event and event.kind,
        "event_date": event and event.date,
        "event_date_precision": event and event.date_precision,
        "event_planned": event and event.planned,
        "event_sentence": event and event.sentence,
        "former_address": event and event.former_address,
        "closing_cause": event and event.cause,
        "lat": position and position.lat,
        "lon": position and position.lon,
        "geo_precision": position and position.precision,
        "geo_source": position and position.source,
        "phone": details.phone,
        "opening_hours": details.opening_hours,
        "brand": details.brand,
        "branch": details.branch,
        "website": details.website,
        "category": details.category,
        "visit_slots": list(mention.visit_slots),
        "published": mention.published and mention.published.isoformat(),
        "excerpt": mention.excerpt,
    }


@cache
def miner_for(models: Path | None, threshold: float) -> Miner:
    return Miner(MiningSettings(models=models, threshold=threshold))


def extract_files(
    paths: Iterable[Path], settings: MiningSettings, everything: bool, processes: int | None = None
) -> Iterator[Extracted]:
    processes = processes or _cores()
    options = (settings.models, settings.threshold, everything)
    batches = _batches(paths)
    opening = list(islice(batches, 1 if processes == 1 else WORTH_SHARING))
    batches = chain(opening, batches)
    if len(opening) < WORTH_SHARING:
        yield from (extract_batch(batch, *options) for batch in batches)
        return
    # The first batch loads the models here, so that forked processes start with them.
    yield extract_batch(next(batches), *options)
    pool = ProcessPoolExecutor(processes, initializer=_follow_parent)
    try:
        running: deque[Future[Extracted]] = deque()
        for batch in batches:
            running.append(pool.submit(extract_batch, batch, *options))
            if len(running) > 2 * processes:
                yield running.popleft().result()
        yield from (future.result() for future in running)
    except BrokenProcessPool:
        raise KaimuError("a mining process was killed, perhaps for memory; try fewer --processes") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and a parent that is killed leaves no process behind."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()


def extract_batch(batch: Batch, models: Path | None, threshold: float, everything: bool) -> Extracted:
    mined = miner_for(models, threshold).mine([item for item in batch if isinstance(item, RawPage)])
    mentions = (mention for page in mined for mention in page.mentions if everything or mention.verified)
    lines = [orjson.dumps(row_of(mention), option=orjson.OPT_APPEND_NEWLINE) for mention in mentions]
    failures = [
        Failure(f"{page.url} is refused: {page.refusal}", page.url.startswith("file:"))
        for page in mined
        if page.refusal
    ]
    return Extracted(b"".join(lines), failures + [item for item in batch if isinstance(item, Failure)])


def _batches(paths: Iterable[Path]) -> Iterator[Batch]:
    batch: Batch = []
    size = 0
    for item in _pages_and_failures(paths):
        batch.append(item)
        size += len(item.body) if isinstance(item, RawPage) else 0
        if len(batch) == PAGES_A_BATCH or size >= BYTES_A_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _pages_and_failures(paths: Iterable[Path]) -> Iterator[RawPage | Failure]:
    for given in paths:
        if files := list(files_in([given])):
            yield from _read_files(files)
        else:
            yield Failure(f"{given} holds no files", is_file=True)


def _read_files(files: list[Path]) -> Iterator[RawPage | Failure]:
    for path in files:
        try:
            yield from read_pages(path)
        except KaimuError as error:
            yield Failure(str(error), is_file=True)
        except OSError as error:
            yield Failure(f"cannot read {path}: {error.strerror}", is_file=True)
