"""Options that several commands share."""

from typing import Annotated

import typer

StoreOption = Annotated[
    str | None, typer.Option("--store", metavar="X", help="A SQLite path or a database URL.")
]
