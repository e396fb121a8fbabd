"""Evidence, the places that derive from it, reviewers' decisions and the change log."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Date, Float, Index, Integer, Table, text

from store.schema.base import Id, SafeText, UtcTime, metadata


def _sparse_index(table: str, column: str, key: str | None = None) -> Index:
    """An index over the few rows in which `column` is set, by that column or by `key`."""
    is_set = text(f"{column} IS NOT NULL")
    return Index(f"ix_{table}_{column}", key or column, sqlite_where=is_set, postgresql_where=is_set)


def _position_and_attributes() -> list[Column[str] | Column[float]]:
    texts = (
        "geo_precision",
        "geo_source",
        "phone",
        "opening_hours",
        "brand",
        "branch",
        "website",
        "category",
    )
    return [Column("lat", Float), Column("lon", Float), *(Column(name, SafeText) for name in texts)]


#: One row for each way in which a place has been written down. Listings are what gets grouped into places.
listings = Table(
    "listings",
    metadata,
    # A digest of `content`.
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("content", SafeText, nullable=False),
    # Only listings that share one of these keys are ever compared: see pipelines.matching.keys.
    Column("door_key", BigInteger, nullable=False, index=True),
    Column("street_key", BigInteger, nullable=False, index=True),
    Column("name_key", BigInteger, nullable=False, index=True),
    Column("origin_key", BigInteger),
    Column("place_id", SafeText, index=True),
    # An id that the listing had before a merge or before its evidence went, and may take back.
    Column("former_place_id", SafeText),
    # Set while the listing waits to be resolved: this is the verification queue.
    Column("queued_at", UtcTime),
    _sparse_index("listings", "origin_key"),
    _sparse_index("listings", "former_place_id"),
    _sparse_index("listings", "queued_at"),
)

mentions = Table(
    "mentions",
    metadata,
    Column("id", Id, primary_key=True),
    Column("listing_id", BigInteger, nullable=False),
    Column("url", SafeText, nullable=False),
    Column("url_key", BigInteger, nullable=False, index=True),
    Column("site", SafeText, nullable=False, index=True),
    Column("name", SafeText, nullable=False),
    Column("address", SafeText, nullable=False),
    Column("address_text", SafeText, nullable=False),
    Column("confidence", Float, nullable=False),
    Column("excerpt", SafeText, nullable=False),
    Column("published", Date),
    Column("fetched_at", UtcTime, nullable=False),
    Column("model_version", SafeText, nullable=False),
    Column("fingerprint", BigInteger, nullable=False),
    Column("event", SafeText),
    Column("event_confidence", Float),
    Column("event_sentence", SafeText),
    Column("event_date", SafeText),
    Column("event_planned", Boolean),
    Column("event_cause", SafeText),
    Column("former_address", SafeText),
    *_position_and_attributes(),
    # Separated by spaces.
    Column("visit_slots", SafeText),
    Index(None, "listing_id", "confidence", "url_key"),
    _sparse_index("mentions", "event", "listing_id"),
)

#: Each mention with the `place_id` that it supports.
evidence = mentions.join(listings, mentions.c.listing_id == listings.c.id)

_FILTERED = ("status", "opened_about", "confidence", "lat", "lon")
places = Table(
    "places",
    metadata,
    Column("id", SafeText, primary_key=True),
    # verified, doubtful, rejected, merged or removed.
    Column("state", SafeText, nullable=False),
    Column("merged_into", SafeText),
    # The latest verdict of a reviewer: accept or reject.
    Column("verdict", SafeText),
    Column("name", SafeText, nullable=False),
    Column("aliases", JSON, nullable=False),
    Column("address", SafeText, nullable=False),
    # The address without its floor.
    Column("door", SafeText, nullable=False, index=True),
    Column("address_text", SafeText, nullable=False),
    Column("address_parts", JSON, nullable=False),
    Column("former_addresses", JSON, nullable=False),
    Column("county", SafeText),
    Column("district", SafeText),
    Column("floor", SafeText),
    Column("door_key", BigInteger, nullable=False, index=True),
    Column("street_key", BigInteger, nullable=False),
    *_position_and_attributes(),
    Column("confidence", Float, nullable=False),
    # opening_soon, open, closed or moved.
    Column("status", SafeText, nullable=False),
    # ISO, as precise as a page states it.
    Column("opened_on", SafeText),
    # The stated day, or else that of the first page to call the place new. Never a fetch date.
    Column("opened_about", Date),
    # The event that the status rests on.
    Column("event", SafeText),
    Column("event_date", SafeText),
    Column("event_sentence", SafeText),
    Column("event_cause", SafeText),
    Column("event_url", SafeText),
    # The day on which the status changes with no new evidence, as when a planned opening comes.
    Column("due_on", Date),
    # The share of visits in each time slot.
    Column("visit_times", JSON(none_as_null=True)),
    Column("visit_posts", Integer, nullable=False),
    Column("mention_count", Integer, nullable=False),
    Column("site_count", Integer, nullable=False),
    Column("last_published", Date),
    # The strongest mention.
    Column("source_url", SafeText),
    Column("excerpt", SafeText),
    Column("fetched_at", UtcTime),
    Column("model_version", SafeText),
    # The mention that was fetched first. A removed place keeps the site, so that it can be forgotten.
    Column("found_url", SafeText),
    Column("found_site", SafeText),
    # How much a search or a review of a doubtful place is expected to gain.
    Column("usefulness", Float, nullable=False),
    # A random number, for audit samples.
    Column("draw", Integer, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("verified_at", UtcTime),
    Column("updated_at", UtcTime, nullable=False),
    Index(None, "state", "id"),
    # The console filters and pages the newest places from one of these alone.
    Index("ix_places_newest", "state", "verified_at", "id", "county", *_FILTERED),
    Index("ix_places_newest_in_county", "state", "county", "verified_at", "id", *_FILTERED),
    Index(None, "state", "usefulness"),
    Index(None, "state", "draw"),
    _sparse_index("places", "verified_at"),
    _sparse_index("places", "merged_into"),
    _sparse_index("places", "due_on"),
)

#: What a search can begin with. Ranges over terms need byte order, which PostgreSQL calls "C".
place_terms = Table(
    "place_terms",
    metadata,
    Column("term", SafeText().with_variant(SafeText(collation="C"), "postgresql"), primary_key=True),
    Column("place_id", SafeText, primary_key=True),
    sqlite_with_rowid=False,
)

#: Places that may be one, for review. `place_id` sorts before `other_id`.
duplicates = Table(
    "duplicates",
    metadata,
    Column("place_id", SafeText, primary_key=True),
    Column("other_id", SafeText, primary_key=True, index=True),
    Column("score", Float, nullable=False, index=True),
)

decisions = Table(
    "decisions",
    metadata,
    Column("id", Id, primary_key=True),
    # accept, reject, edit, merge, split or keep_apart.
    Column("kind", SafeText, nullable=False),
    Column("place_id", SafeText, nullable=False, index=True),
    Column("other_id", SafeText),
    # The columns that an edit sets, or that a merge holds to the surviving place's.
    Column("fields", JSON, nullable=False),
    # The place was drawn at random, so the verdict counts towards the audited precision.
    Column("audit", Boolean, nullable=False),
    Column("author", SafeText),
    Column("decided_at", UtcTime, nullable=False),
    Column("undone_at", UtcTime),
)

#: The listings that a decision is about. They stay when their mentions go, and so does the decision.
anchors = Table(
    "anchors",
    metadata,
    Column("decision_id", BigInteger, primary_key=True),
    Column("listing_id", BigInteger, primary_key=True, index=True),
    # 0 for the listings of the decision's place, 1 for those of the other.
    Column("side", Integer, nullable=False),
)

changes = Table(
    "changes",
    metadata,
    # Counted under the writers' lock: a database sequence would leave gaps and commit out of order.
    Column("sequence", Id, primary_key=True, autoincrement=False),
    Column("place_id", SafeText, nullable=False, index=True),
    # added, updated, closed, moved, merged, split or removed.
    Column("kind", SafeText, nullable=False),
    # The place that it merged into or split from.
    Column("other_id", SafeText),
    # What each changed column held before.
    Column("previous", JSON, nullable=False),
    Column("changed_at", UtcTime, nullable=False, index=True),
)

#: The user's own coordinates, by address without floor.
address_points = Table(
    "address_points",
    metadata,
    Column("door", SafeText, primary_key=True),
    Column("lat", Float, nullable=False),
    Column("lon", Float, nullable=False),
    sqlite_with_rowid=False,
)
