"""`kaimu demo`."""

import signal
from pathlib import Path
from typing import Annotated

import typer

from pipelines.errors import KaimuError

app = typer.Typer()


@app.command()
def demo(
    store: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Keep the results in this new SQLite file.")
    ] = None,
    console: Annotated[
        bool, typer.Option("--console", help="Then serve the console on the results.")
    ] = False,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="The console's port. Default: 8000.")
    ] = None,
) -> None:
    """Run the whole job offline, on a sample web of invented shops."""
    from tempfile import TemporaryDirectory

    from kaimu.demo.running import run_demo

    if store and store.exists():
        raise KaimuError(f"{store} exists; the demo's invented shops need a store of their own")
    # Stopped as by Ctrl-C, the demo clears its scratch folder away.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with TemporaryDirectory(prefix="kaimu-demo-") as scratch:
        run_demo(str(store or Path(scratch, "demo.db")), console or port is not None, port)
