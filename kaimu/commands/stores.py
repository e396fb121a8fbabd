"""Commands that move a whole store."""

from pathlib import Path
from typing import Annotated

import typer

from kaimu.options import StoreOption

app = typer.Typer()


@app.command()
def copy(
    source: Annotated[str, typer.Argument(help="A SQLite path or a database URL.")],
    target: Annotated[str, typer.Argument(help="A new SQLite path, or the URL of an empty database.")],
) -> None:
    """Copy a store with all its ids, as from SQLite into PostgreSQL."""
    _copy(source, target)


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="A new file.")], store: StoreOption = None) -> None:
    """Save a snapshot of the store, even while it is in use, as one SQLite file."""
    from kaimu.operations.process import operating
    from store.copying import back_up
    from store.database import open_store

    with operating(store) as settings, open_store(settings.store) as source:
        _report(back_up(source, file), str(file))


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="What `kaimu backup` wrote.")], store: StoreOption = None
) -> None:
    """Load a backup into a new or empty store, of either kind."""
    _copy(str(file), store)


def _copy(source: str, target: str | None) -> None:
    from kaimu.operations.process import operating
    from store.copying import copy_store
    from store.database import open_store

    with (
        operating(target) as settings,
        open_store(source) as opened,
        open_store(settings.store, create=True) as empty,
    ):
        _report(copy_store(opened, empty), str(empty))


def _report(rows: dict[str, int], target: str) -> None:
    counts = ", ".join(f"{rows[table]:,} {table}" for table in ("pages", "mentions", "places", "decisions"))
    typer.echo(f"Copied {sum(rows.values()):,} rows to {target}: {counts}.")
