"""The frontier, what sites have asked of us, and every search with the quota that it spent."""

from sqlalchemy import JSON, Column, Date, ForeignKey, Index, Integer, Table

from store.schema.base import Id, SafeText, UtcTime, metadata
from store.schema.work import runs

searches = Table(
    "searches",
    metadata,
    Column("id", Id, primary_key=True),
    Column("run_id", Id, ForeignKey(runs.c.id, ondelete="SET NULL"), index=True),
    Column("source", SafeText, nullable=False),
    Column("query", SafeText, nullable=False),
    Column("page", Integer, nullable=False),
    # Set where the search was for a place in doubt, and not to discover.
    Column("place_id", SafeText),
    Column("asked_at", UtcTime, nullable=False),
    # Null until the answer has been read.
    Column("new_urls", Integer),
    Column("next_url", SafeText),
    Column("error", SafeText),
    Index(None, "source", "asked_at"),
)

quotas = Table(
    "quotas",
    metadata,
    Column("endpoint", SafeText, primary_key=True),
    # The bind address or proxy that the endpoint sees.
    Column("outgoing", SafeText, primary_key=True),
    Column("day", Date, nullable=False),
    Column("used", Integer, nullable=False),
    Column("daily_limit", Integer, nullable=False),
    # The latest time at which the last search can have reached the endpoint.
    Column("last_search_at", UtcTime, nullable=False),
    Column("cool_until", UtcTime),
    Column("reason", SafeText),
)

source_counts = Table(
    "source_counts",
    metadata,
    Column("run_id", Id, ForeignKey(runs.c.id, ondelete="CASCADE"), primary_key=True),
    Column("source", SafeText, primary_key=True),
    Column("successes", Integer, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("last_error", SafeText),
)

urls = Table(
    "urls",
    metadata,
    Column("id", Id, primary_key=True),
    # ASCII, and short enough for PostgreSQL to index.
    Column("url", SafeText, nullable=False, unique=True),
    # The scheme, host and port.
    Column("site", SafeText, nullable=False),
    Column("kind", SafeText, nullable=False),
    Column("source", SafeText, nullable=False),
    # How many listings lie between the source's own URL and this one.
    Column("depth", Integer, nullable=False),
    Column("search_id", Id, ForeignKey(searches.c.id, ondelete="SET NULL"), index=True),
    # The run that last queued it.
    Column("run_id", Id),
    Column("state", SafeText, nullable=False),
    Column("queued_at", UtcTime, nullable=False),
    # When it may be fetched or, while it is leased, when the lease runs out.
    Column("due_at", UtcTime, nullable=False),
    Column("lease_owner", SafeText),
    Column("attempts", Integer, nullable=False),
    Column("reason", SafeText),
    # A digest of the guard's settings, where those were the reason.
    Column("refused_under", SafeText),
    Column("fetched_at", UtcTime, index=True),
    Column("etag", SafeText),
    Column("last_modified", SafeText),
    Index(None, "state", "site", "due_at"),
)

sites = Table(
    "sites",
    metadata,
    Column("site", SafeText, primary_key=True),
    Column("robots", SafeText),
    Column("robots_at", UtcTime),
    Column("held_until", UtcTime, index=True),
    Column("reason", SafeText),
)

site_feeds = Table(
    "site_feeds",
    metadata,
    Column("site", SafeText, primary_key=True),
    # The feeds that its pages advertise.
    Column("feeds", JSON, nullable=False),
    Column("yielded_at", UtcTime, nullable=False),
)
