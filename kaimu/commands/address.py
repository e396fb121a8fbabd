"""`kaimu address`."""

import gc
import sys
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def address(
    texts: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TEXT]...", help="Addresses. With none, one a line on standard input."),
    ] = None,
) -> None:
    """Parse and locate addresses, offline. Prints one JSON line for each; null means unknown."""
    import orjson

    from pipelines.addresses.lists import read_lines
    from pipelines.positions.geocoding import Geocoder
    from workers.settings import load_settings

    # The caches grow large and hold no cycles, so the collector would only scan them over and over.
    gc.disable()
    geocoder = Geocoder(load_settings().models)
    for lines in [texts] if texts else read_lines(sys.stdin.buffer):
        sys.stdout.buffer.write(b"".join([orjson.dumps(row) + b"\n" for row in geocoder.rows(lines)]))
        sys.stdout.buffer.flush()
