from typing import Annotated

import typer

BrokerOption = Annotated[
    str | None, typer.Option("--broker", metavar="URL", help="A Redis URL, to work through Celery workers.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
