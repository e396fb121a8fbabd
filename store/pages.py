"""Fetched pages: one row for each URL, with the latest body, compressed."""

import hashlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Connection, delete, select

from pipelines.records import RawPage
from store.database import upsert
from store.schema.base import storable
from store.schema.work import page_bodies, pages

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


@dataclass(slots=True)
class FetchedPage:
    """It is hashed and compressed when made, so that no other writer waits for that."""

    raw: RawPage
    fetched_at: datetime
    run_id: int | None = None
    #: The source and the query that led here, for the yield of each.
    source: str | None = None
    query: str | None = None
    row: dict[str, Any] = field(init=False)
    packed_body: bytes = field(init=False)

    def __post_init__(self) -> None:
        self.row, self.packed_body = _page_row(self), zstd.compress(self.raw.body, 1)


def save_pages(connection: Connection, fetched: Sequence[FetchedPage]) -> int:
    """Queue the pages that are new or have changed for extraction, and return how many they are."""
    latest = {page.row["url_digest"]: page for page in fetched}
    if not latest:
        return 0
    # One order for all writers, so that they cannot deadlock.
    rows = [latest[url_digest].row for url_digest in sorted(latest)]
    insert = upsert(connection, pages)
    statement = insert.on_conflict_do_update(
        index_elements=["url_digest"],
        set_={name: insert.excluded[name] for name in rows[0] if name != "url_digest"},
        where=pages.c.body_digest != insert.excluded.body_digest,
    )
    queued = connection.execute(statement.returning(pages.c.id, pages.c.url_digest), rows).all()
    if queued:
        _save_bodies(connection, {page_id: latest[url_digest].packed_body for page_id, url_digest in queued})
    return len(queued)


def _page_row(page: FetchedPage) -> dict[str, Any]:
    return {
        "url_digest": digest_of_url(page.raw.url),
        "url": page.raw.url,
        "host": urlsplit(page.raw.url).hostname or "",
        "content_type": page.raw.content_type,
        "body_digest": _digest(page.raw.body),
        "body_size": len(page.raw.body),
        "fetched_at": page.fetched_at,
        "run_id": page.run_id,
        "source": page.source,
        "query": page.query,
        "state": "waiting",
        "queued_at": page.fetched_at,
        "due_at": page.fetched_at,
        "lease_owner": None,
        "attempts": 0,
        "reason": None,
        "mined_at": None,
    }


def digest_of_url(url: str) -> bytes:
    return _digest(storable(url).encode())


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]


def _save_bodies(connection: Connection, packed: dict[int, bytes]) -> None:
    insert = upsert(connection, page_bodies)
    connection.execute(
        insert.on_conflict_do_update(index_elements=["page_id"], set_={"zstd": insert.excluded.zstd}),
        [{"page_id": page_id, "zstd": body} for page_id, body in packed.items()],
    )


def load_bodies(connection: Connection, page_ids: Sequence[int]) -> dict[int, bytes]:
    query = select(page_bodies).where(page_bodies.c.page_id.in_(page_ids))
    return {page_id: zstd.decompress(packed) for page_id, packed in connection.execute(query)}


def expire_bodies(connection: Connection, fetched_before: datetime) -> int:
    """Delete the bodies of old pages that have been mined. Their rows and their mentions stay."""
    is_old = select(pages.c.id).where(
        pages.c.id == page_bodies.c.page_id, pages.c.state == "mined", pages.c.fetched_at < fetched_before
    )
    return connection.execute(delete(page_bodies).where(is_old.exists())).rowcount
