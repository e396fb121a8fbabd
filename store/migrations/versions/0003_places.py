"""Evidence, the places that derive from it, reviewers' decisions and the change log."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "address_points",
        sa.Column("door", sa.Text(), nullable=False),
        sa.Column("lat", sa.Float(), nullable=False),
        sa.Column("lon", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("door", name=op.f("pk_address_points")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "anchors",
        sa.Column("decision_id", sa.BigInteger(), nullable=False),
        sa.Column("listing_id", sa.BigInteger(), nullable=False),
        sa.Column("side", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("decision_id", "listing_id", name=op.f("pk_anchors")),
    )
    op.create_index(op.f("ix_anchors_listing_id"), "anchors", ["listing_id"])
    op.create_table(
        "changes",
        sa.Column("sequence", ID, autoincrement=False, nullable=False),
        sa.Column("place_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("other_id", sa.Text(), nullable=True),
        sa.Column("previous", sa.JSON(), nullable=False),
        sa.Column("changed_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("sequence", name=op.f("pk_changes")),
    )
    op.create_index(op.f("ix_changes_changed_at"), "changes", ["changed_at"])
    op.create_index(op.f("ix_changes_place_id"), "changes", ["place_id"])
    op.create_table(
        "decisions",
        sa.Column("id", ID, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("place_id", sa.Text(), nullable=False),
        sa.Column("other_id", sa.Text(), nullable=True),
        sa.Column("fields", sa.JSON(), nullable=False),
        sa.Column("audit", sa.Boolean(), nullable=False),
        sa.Column("author", sa.Text(), nullable=True),
        sa.Column("decided_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("undone_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_decisions")),
    )
    op.create_index(op.f("ix_decisions_place_id"), "decisions", ["place_id"])
    op.create_table(
        "duplicates",
        sa.Column("place_id", sa.Text(), nullable=False),
        sa.Column("other_id", sa.Text(), nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("place_id", "other_id", name=op.f("pk_duplicates")),
    )
    op.create_index(op.f("ix_duplicates_other_id"), "duplicates", ["other_id"])
    op.create_index(op.f("ix_duplicates_score"), "duplicates", ["score"])
    op.create_table(
        "listings",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.Column("door_key", sa.BigInteger(), nullable=False),
        sa.Column("street_key", sa.BigInteger(), nullable=False),
        sa.Column("name_key", sa.BigInteger(), nullable=False),
        sa.Column("origin_key", sa.BigInteger(), nullable=True),
        sa.Column("place_id", sa.Text(), nullable=True),
        sa.Column("former_place_id", sa.Text(), nullable=True),
        sa.Column("queued_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_listings")),
    )
    op.create_index(op.f("ix_listings_door_key"), "listings", ["door_key"])
    op.create_index(
        "ix_listings_former_place_id",
        "listings",
        ["former_place_id"],
        sqlite_where=sa.text("former_place_id IS NOT NULL"),
        postgresql_where=sa.text("former_place_id IS NOT NULL"),
    )
    op.create_index(op.f("ix_listings_name_key"), "listings", ["name_key"])
    op.create_index(
        "ix_listings_origin_key",
        "listings",
        ["origin_key"],
        sqlite_where=sa.text("origin_key IS NOT NULL"),
        postgresql_where=sa.text("origin_key IS NOT NULL"),
    )
    op.create_index(op.f("ix_listings_place_id"), "listings", ["place_id"])
    op.create_index(
        "ix_listings_queued_at",
        "listings",
        ["queued_at"],
        sqlite_where=sa.text("queued_at IS NOT NULL"),
        postgresql_where=sa.text("queued_at IS NOT NULL"),
    )
    op.create_index(op.f("ix_listings_street_key"), "listings", ["street_key"])
    op.create_table(
        "mentions",
        sa.Column("id", ID, nullable=False),
        sa.Column("listing_id", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("url_key", sa.BigInteger(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("address_text", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Float(), nullable=False),
        sa.Column("excerpt", sa.Text(), nullable=False),
        sa.Column("published", sa.Date(), nullable=True),
        sa.Column("fetched_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("model_version", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.BigInteger(), nullable=False),
        sa.Column("event", sa.Text(), nullable=True),
        sa.Column("event_confidence", sa.Float(), nullable=True),
        sa.Column("event_sentence", sa.Text(), nullable=True),
        sa.Column("event_date", sa.Text(), nullable=True),
        sa.Column("event_planned", sa.Boolean(), nullable=True),
        sa.Column("event_cause", sa.Text(), nullable=True),
        sa.Column("former_address", sa.Text(), nullable=True),
        sa.Column("lat", sa.Float(), nullable=True),
        sa.Column("lon", sa.Float(), nullable=True),
        sa.Column("geo_precision", sa.Text(), nullable=True),
        sa.Column("geo_source", sa.Text(), nullable=True),
        sa.Column("phone", sa.Text(), nullable=True),
        sa.Column("opening_hours", sa.Text(), nullable=True),
        sa.Column("brand", sa.Text(), nullable=True),
        sa.Column("branch", sa.Text(), nullable=True),
        sa.Column("website", sa.Text(), nullable=True),
        sa.Column("category", sa.Text(), nullable=True),
        sa.Column("visit_slots", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_mentions")),
    )
    op.create_index(
        "ix_mentions_event",
        "mentions",
        ["listing_id"],
        sqlite_where=sa.text("event IS NOT NULL"),
        postgresql_where=sa.text("event IS NOT NULL"),
    )
    op.create_index(
        op.f("ix_mentions_listing_id_confidence_url_key"), "mentions", ["listing_id", "confidence", "url_key"]
    )
    op.create_index(op.f("ix_mentions_site"), "mentions", ["site"])
    op.create_index(op.f("ix_mentions_url_key"), "mentions", ["url_key"])
    op.create_table(
        "place_terms",
        sa.Column("term", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), nullable=False),
        sa.Column("place_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("term", "place_id", name=op.f("pk_place_terms")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "places",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("merged_into", sa.Text(), nullable=True),
        sa.Column("verdict", sa.Text(), nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("aliases", sa.JSON(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("door", sa.Text(), nullable=False),
        sa.Column("address_text", sa.Text(), nullable=False),
        sa.Column("address_parts", sa.JSON(), nullable=False),
        sa.Column("former_addresses", sa.JSON(), nullable=False),
        sa.Column("county", sa.Text(), nullable=True),
        sa.Column("district", sa.Text(), nullable=True),
        sa.Column("floor", sa.Text(), nullable=True),
        sa.Column("door_key", sa.BigInteger(), nullable=False),
        sa.Column("street_key", sa.BigInteger(), nullable=False),
        sa.Column("lat", sa.Float(), nullable=True),
        sa.Column("lon", sa.Float(), nullable=True),
        sa.Column("geo_precision", sa.Text(), nullable=True),
        sa.Column("geo_source", sa.Text(), nullable=True),
        sa.Column("phone", sa.Text(), nullable=True),
        sa.Column("opening_hours", sa.Text(), nullable=True),
        sa.Column("brand", sa.Text(), nullable=True),
        sa.Column("branch", sa.Text(), nullable=True),
        sa.Column("website", sa.Text(), nullable=True),
        sa.Column("category", sa.Text(), nullable=True),
        sa.Column("confidence", sa.Float(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("opened_on", sa.Text(), nullable=True),
        sa.Column("opened_about", sa.Date(), nullable=True),
        sa.Column("event", sa.Text(), nullable=True),
        sa.Column("event_date", sa.Text(), nullable=True),
        sa.Column("event_sentence", sa.Text(), nullable=True),
        sa.Column("event_cause", sa.Text(), nullable=True),
        sa.Column("event_url", sa.Text(), nullable=True),
        sa.Column("due_on", sa.Date(), nullable=True),
        sa.Column("visit_times", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("visit_posts", sa.Integer(), nullable=False),
        sa.Column("mention_count", sa.Integer(), nullable=False),
        sa.Column("site_count", sa.Integer(), nullable=False),
        sa.Column("last_published", sa.Date(), nullable=True),
        sa.Column("source_url", sa.Text(), nullable=True),
        sa.Column("excerpt", sa.Text(), nullable=True),
        sa.Column("fetched_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("model_version", sa.Text(), nullable=True),
        sa.Column("found_url", sa.Text(), nullable=True),
        sa.Column("found_site", sa.Text(), nullable=True),
        sa.Column("usefulness", sa.Float(), nullable=False),
        sa.Column("draw", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("verified_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_places")),
    )
    op.create_index(op.f("ix_places_door"), "places", ["door"])
    op.create_index(op.f("ix_places_door_key"), "places", ["door_key"])
    op.create_index(
        "ix_places_due_on",
        "places",
        ["due_on"],
        sqlite_where=sa.text("due_on IS NOT NULL"),
        postgresql_where=sa.text("due_on IS NOT NULL"),
    )
    op.create_index(
        "ix_places_merged_into",
        "places",
        ["merged_into"],
        sqlite_where=sa.text("merged_into IS NOT NULL"),
        postgresql_where=sa.text("merged_into IS NOT NULL"),
    )
    op.create_index(
        "ix_places_newest",
        "places",
        ["state", "verified_at", "id", "county", "status", "opened_about", "confidence", "lat", "lon"],
    )
    op.create_index(
        "ix_places_newest_in_county",
        "places",
        ["state", "county", "verified_at", "id", "status", "opened_about", "confidence", "lat", "lon"],
    )
    op.create_index(op.f("ix_places_state_draw"), "places", ["state", "draw"])
    op.create_index(op.f("ix_places_state_id"), "places", ["state", "id"])
    op.create_index(op.f("ix_places_state_usefulness"), "places", ["state", "usefulness"])
    op.create_index(
        "ix_places_verified_at",
        "places",
        ["verified_at"],
        sqlite_where=sa.text("verified_at IS NOT NULL"),
        postgresql_where=sa.text("verified_at IS NOT NULL"),
    )
