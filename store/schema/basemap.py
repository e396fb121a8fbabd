"""The user's base map, and which of its rows each place is."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, ForeignKey, Index, Integer, Table

from store.schema.base import SafeText, UtcTime, metadata

base_imports = Table(
    "base_imports",
    metadata,
    # Counted under the importers' lock.
    Column("id", Integer, primary_key=True, autoincrement=False),
    # The file's absolute path.
    Column("file", SafeText, nullable=False),
    Column("imported_at", UtcTime, nullable=False),
)

base_places = Table(
    "base_places",
    metadata,
    # The user's id, or a digest of name and address where the file has none.
    Column("id", SafeText, primary_key=True),
    Column("name", SafeText, nullable=False),
    Column("aliases", JSON(none_as_null=True)),
    # Address and phone stay as the user wrote them: only the few rows near a place are ever parsed again.
    Column("address", SafeText),
    Column("phone", SafeText),
    Column("county", SafeText),
    Column("lat", Float),
    Column("lon", Float),
    # See store.basemap.shortlist.
    Column("terms", SafeText, nullable=False),
    # Only rows that share one of these keys with a place are compared with it. The site is the row's
    # street door or, for want of one, the cell of the map that it lies in.
    Column("site_key", BigInteger, nullable=False),
    Column("street_key", BigInteger, index=True),
    Column("name_key", BigInteger, index=True),
    # The last import that held the row.
    Column("import_id", Integer, nullable=False),
    # A mall's hundreds of rows are shortlisted from this index alone.
    Index("ix_base_places_site", "site_key", "terms", "id"),
)

base_matches = Table(
    "base_matches",
    metadata,
    Column("place_id", SafeText, primary_key=True),
    Column("base_id", SafeText, ForeignKey("base_places.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("score", Float, nullable=False),
    # The base map still has the place where it used to be.
    Column("at_former_address", Boolean, nullable=False),
)
