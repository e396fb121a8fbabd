"""The public tables as views. A later release may add columns to these, but changes none."""

from alembic import op

revision = "0005"
down_revision = "0004"

DAYS_AGO = {
    "sqlite": "date('now', '+8 hours', '-{} days')",
    "postgresql": "CAST(now() AT TIME ZONE 'Asia/Taipei' AS date) - {}",
}
PLACE_COLUMNS = """
    p.name, p.aliases, p.address, p.floor, p.address_text, p.county, p.district,
    p.lat, p.lon, p.geo_precision, p.geo_source, p.confidence, p.status, p.opened_on, p.opened_about,
    CASE
        WHEN k.base_id IS NOT NULL THEN 'known'
        WHEN p.status != 'closed' AND p.opened_about >= {window_start}
            AND (p.opened_about <= {today} OR p.status = 'opening_soon') THEN 'newly_opened'
        ELSE 'missing'
    END AS novelty,
    k.base_id, b.name AS base_name, b.address AS base_address,
    CASE
        WHEN k.base_id IS NOT NULL AND p.status = 'closed' THEN 'closed'
        WHEN k.at_former_address THEN 'moved'
    END AS base_change,
    p.category, p.brand, p.branch, p.phone, p.opening_hours, p.website, p.visit_times, p.visit_posts,
    p.event, p.event_date, p.event_sentence, p.event_cause, p.event_url,
    p.source_url, p.excerpt, p.fetched_at, p.model_version, p.mention_count, p.site_count, p.last_published,
    p.verified_at AS found_at, p.updated_at
"""
BASE_MAP = "LEFT JOIN base_matches k ON k.place_id = p.id LEFT JOIN base_places b ON b.id = k.base_id"


def upgrade() -> None:
    days_ago = DAYS_AGO[op.get_context().dialect.name].format
    place_columns = PLACE_COLUMNS.format(today=days_ago(0), window_start=days_ago(90))
    op.execute(f"""
        CREATE VIEW v1_places AS
        SELECT p.id, {place_columns}
        FROM places p {BASE_MAP}
        WHERE p.state = 'verified'
    """)
    op.execute("""
        CREATE VIEW v1_evidence AS
        SELECT m.id AS mention_id, l.place_id, m.name, m.address, m.address_text, m.confidence,
            m.url, m.site, m.excerpt, m.published, m.fetched_at, m.model_version,
            m.event, m.event_date, m.event_planned, m.event_sentence, m.event_cause, m.former_address,
            m.lat, m.lon, m.geo_precision, m.geo_source,
            m.category, m.brand, m.branch, m.phone, m.opening_hours, m.website, m.visit_slots
        FROM mentions m JOIN listings l ON l.id = m.listing_id JOIN places p ON p.id = l.place_id
        WHERE p.state = 'verified'
    """)
    op.execute(f"""
        CREATE VIEW v1_changes AS
        SELECT c.sequence, c.kind AS change, c.changed_at, c.other_id, c.previous,
            p.state = 'verified' AS listed, c.place_id AS id, {place_columns}
        FROM changes c LEFT JOIN places p ON p.id = c.place_id {BASE_MAP}
    """)
    op.execute("""
        CREATE VIEW v1_redirects AS
        SELECT id, merged_into AS current_id FROM places WHERE merged_into IS NOT NULL
    """)
