"""`kaimu demo`."""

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
    port: Annotated[int | None, typer.Option(metavar="N", help="The console's port.")] = None,
) -> None:
    """Run the whole job offline, on a sample web of invented shops."""
    from tempfile import TemporaryDirectory

    from kaimu.demo.running import crawl_sample_web, print_places

    if store and store.exists():
        raise KaimuError(f"{store} exists; the demo's invented shops need a store of their own")
    with TemporaryDirectory(prefix="kaimu-demo-") as scratch:
        settings = crawl_sample_web(str(store or Path(scratch, "demo.db")))
        print_places(settings.store)
