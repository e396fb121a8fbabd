"""The command that serves the web console."""

from typing import Annotated

import typer

from kaimu.options import BrokerOption, StoreOption

app = typer.Typer()


@app.command()
def console(
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="Default: 8000. 0 picks a free one.")
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Default: 127.0.0.1. Any other needs KAIMU_CONSOLE_PASSWORD."),
    ] = None,
    store: StoreOption = None,
    broker: BrokerOption = None,
) -> None:
    """Serve the web console, the JSON API and the metrics until stopped."""
    from kaimu.console.server import serve
    from kaimu.operations.process import operating

    with operating(store, broker, stopped_status=0) as settings:
        serve(settings, port, host)
