"""Which revision a store has, and the way to the latest. A file in versions/ starts with its revision."""

from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table

from pipelines.errors import KaimuError

FOLDER = Path(__file__).parent
# Not Alembic's default, which another program in the same database may be using.
VERSION_TABLE = "kaimu_version"


def known() -> list[str]:
    return sorted(path.name.partition("_")[0] for path in (FOLDER / "versions").glob("[0-9]*.py"))


def stored(connection: Connection, store: str) -> str | None:
    """None for a database that Kaimu may fill."""
    inspector = inspect(connection)
    if not inspector.has_table(VERSION_TABLE):
        # A PostgreSQL database may hold other tables, such as those of PostGIS.
        if connection.dialect.name == "sqlite" and inspector.get_table_names():
            raise KaimuError(f"{store} is another program's database, not a Kaimu store")
        return None
    revision: str | None = connection.scalar(select(column("version_num")).select_from(table(VERSION_TABLE)))
    if revision is not None and revision not in known():
        raise KaimuError(
            f"{store} was written by a newer Kaimu (schema {revision}; this one reads up to {known()[-1]}). "
            "Upgrade Kaimu on this machine"
        )
    return revision


def upgrade(connection: Connection, revision: str = "head") -> None:
    # Alembic takes longer to import than most commands take to run.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, revision)
