"""Runs, their counters, fetched pages and the processes that work on them."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
)

from store.schema.base import Id, SafeText, UtcTime, metadata

runs = Table(
    "runs",
    metadata,
    Column("id", Id, primary_key=True),
    # A scheduled run's day, so that two schedulers make one run.
    Column("key", SafeText, unique=True),
    # The settings that this run overrides, such as its cities.
    Column("plan", JSON, nullable=False),
    Column("state", SafeText, nullable=False),
    Column("paused", Boolean, nullable=False),
    Column("started_at", UtcTime, nullable=False),
    Column("deadline", UtcTime, nullable=False),
    Column("seeded_at", UtcTime),
    Column("crawled_at", UtcTime),
    Column("finished_at", UtcTime),
    Column("note", SafeText),
    Column("export_path", SafeText),
    # The last change that the export holds. The next day's list of changes starts after it.
    Column("export_cursor", BigInteger),
)

run_counts = Table(
    "run_counts",
    metadata,
    Column("run_id", Id, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("name", SafeText, primary_key=True),
    Column("value", BigInteger, nullable=False),
    Column("updated_at", UtcTime, nullable=False),
)

pages = Table(
    "pages",
    metadata,
    Column("id", Id, primary_key=True),
    # PostgreSQL cannot index a text as long as some URLs.
    Column("url_digest", LargeBinary, nullable=False, unique=True),
    Column("url", SafeText, nullable=False),
    Column("host", SafeText, nullable=False, index=True),
    Column("content_type", SafeText),
    Column("body_digest", LargeBinary, nullable=False),
    Column("body_size", Integer, nullable=False),
    Column("fetched_at", UtcTime, nullable=False, index=True),
    Column("run_id", Id, ForeignKey("runs.id", ondelete="SET NULL")),
    Column("source", SafeText),
    Column("query", SafeText),
    Column("state", SafeText, nullable=False),
    Column("queued_at", UtcTime, nullable=False),
    # When the page may next be leased: at once, after a back-off, or when a lease runs out.
    Column("due_at", UtcTime, nullable=False),
    Column("lease_owner", SafeText),
    Column("attempts", Integer, nullable=False),
    Column("reason", SafeText),
    Column("mined_at", UtcTime, index=True),
    Column("model_version", SafeText),
    Index(None, "state", "due_at"),
    sqlite_autoincrement=True,
)

# Apart from `pages`, whose rows are rewritten at every step and outlive their bodies.
page_bodies = Table(
    "page_bodies",
    metadata,
    Column("page_id", Id, ForeignKey("pages.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("zstd", LargeBinary, nullable=False),
)

nodes = Table(
    "nodes",
    metadata,
    Column("name", SafeText, primary_key=True),
    # The queues that it serves, and `schedule` if it hands out work.
    Column("roles", JSON, nullable=False),
    Column("processes", Integer, nullable=False),
    Column("started_at", UtcTime, nullable=False),
    Column("seen_at", UtcTime, nullable=False),
    # The last run in which it had no search left to make. Quota is by outgoing IP, so each node decides.
    Column("crawled_run_id", Id),
)
