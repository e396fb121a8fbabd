"""`kaimu extract`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def extract(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="HTML, text or WARC files, or folders.")
    ],
    everything: Annotated[bool, typer.Option("--all", help="Add unverified and unnamed addresses.")] = False,
    processes: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most processes to use. [default: one a core]")
    ] = None,
) -> None:
    """Mine files with no store. Prints one JSON line for each place on each page."""
    from kaimu.extraction import extract_files
    from workers.settings import load_settings

    lost_a_file = False
    for json_lines, failures in extract_files(files, load_settings(), everything, processes):
        sys.stdout.buffer.write(json_lines)
        sys.stdout.buffer.flush()
        for failure in failures:
            typer.echo(f"kaimu: {failure.reason}", err=True)
            lost_a_file |= failure.is_file
    if lost_a_file:
        raise typer.Exit(1)
