"""Options that several commands share."""

from typing import Annotated

import typer

StoreOption = Annotated[
    str | None, typer.Option("--store", metavar="X", help="A SQLite path or a database URL.")
]
BrokerOption = Annotated[
    str | None, typer.Option("--broker", metavar="URL", help="A Redis URL, to work through Celery workers.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
