"""The user's base map, and which of its rows each place is."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "base_imports",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("imported_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_base_imports")),
    )
    op.create_table(
        "base_places",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("aliases", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("address", sa.Text(), nullable=True),
        sa.Column("phone", sa.Text(), nullable=True),
        sa.Column("county", sa.Text(), nullable=True),
        sa.Column("lat", sa.Float(), nullable=True),
        sa.Column("lon", sa.Float(), nullable=True),
        sa.Column("terms", sa.Text(), nullable=False),
        sa.Column("site_key", sa.BigInteger(), nullable=False),
        sa.Column("street_key", sa.BigInteger(), nullable=True),
        sa.Column("name_key", sa.BigInteger(), nullable=True),
        sa.Column("import_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_base_places")),
    )
    op.create_index(op.f("ix_base_places_name_key"), "base_places", ["name_key"])
    op.create_index("ix_base_places_site", "base_places", ["site_key", "terms", "id"])
    op.create_index(op.f("ix_base_places_street_key"), "base_places", ["street_key"])
    op.create_table(
        "base_matches",
        sa.Column("place_id", sa.Text(), nullable=False),
        sa.Column("base_id", sa.Text(), nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.Column("at_former_address", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["base_id"], ["base_places.id"], name=op.f("fk_base_matches_base_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("place_id", name=op.f("pk_base_matches")),
    )
    op.create_index(op.f("ix_base_matches_base_id"), "base_matches", ["base_id"])
