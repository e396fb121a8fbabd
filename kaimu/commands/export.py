"""`kaimu export` and `kaimu changes`."""

import sys
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from kaimu.options import StoreOption
from pipelines.errors import KaimuError

app = typer.Typer()

Out = Annotated[
    Path,
    typer.Argument(help="A .csv, .jsonl, .geojson, .parquet or .maproulette file, or - for standard output."),
]
FormatName = Annotated[
    str | None,
    typer.Option("--format", help="csv, jsonl, geojson, parquet or maproulette, whatever the suffix."),
]
Counties = Annotated[list[str] | None, typer.Option("--county", help="Only this county or city. Repeatable.")]
Novelty = Annotated[list[str] | None, typer.Option(help="Only newly_opened, missing or known. Repeatable.")]
New = Annotated[bool, typer.Option("--new", help="Leave out the places that are in the base map.")]
AsOf = Annotated[
    str | None, typer.Option(metavar="DATE", help="The day from which novelty is judged. [default: today]")
]
Window = Annotated[
    int | None, typer.Option(metavar="DAYS", help="How long a place counts as newly opened. [default: 90]")
]


@app.command()
def export(
    out: Out,
    store: StoreOption = None,
    new: New = False,
    opened_since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only places that opened on or after this day.")
    ] = None,
    found_since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only places first verified on or after this day.")
    ] = None,
    changed_since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only places added or changed on or after this day.")
    ] = None,
    county: Counties = None,
    status: Annotated[
        list[str] | None, typer.Option(help="Only opening_soon, open, closed or moved. Repeatable.")
    ] = None,
    novelty: Novelty = None,
    min_confidence: Annotated[float | None, typer.Option(help="Only places at least this sure.")] = None,
    as_of: AsOf = None,
    window: Window = None,
    evidence: Annotated[
        bool, typer.Option("--evidence", help="Write what each page says of these places instead.")
    ] = False,
    format_name: FormatName = None,
    cursor_file: Annotated[
        Path | None, typer.Option(help="Note here where `kaimu changes` should go on from this export.")
    ] = None,
) -> None:
    """Write the verified places to a file, in the format that its suffix names."""
    from store.database import open_store
    from store.exports.cursors import write_cursor
    from store.exports.files import export_evidence, export_places
    from store.exports.filters import PlaceFilter
    from workers.settings import load_settings

    wanted = PlaceFilter.checked(
        counties=county,
        statuses=status,
        novelty=novelty,
        new=new,
        min_confidence=min_confidence,
        opened_since=opened_since,
        found_since=found_since,
        changed_since=changed_since,
        as_of=as_of,
        window_days=window,
    )
    _noted_cursor(cursor_file, out)
    with open_store(load_settings(store=store).store) as opened:
        write = export_evidence if evidence else export_places
        exported = write(opened, _destination(out), wanted, format_name)
    if cursor_file:
        write_cursor(cursor_file, exported.cursor)
    _report(exported.rows, "mention" if evidence else "place", out, exported.cursor)
    if exported.left_out:
        typer.echo(f"Left out {exported.left_out:,} with no position, which a task must have.", err=True)


@app.command()
def changes(
    out: Out = Path("-"),
    store: StoreOption = None,
    after: Annotated[
        int | None, typer.Option(metavar="CURSOR", help="The last sequence number that you have.")
    ] = None,
    cursor_file: Annotated[
        Path | None, typer.Option(help="Read the cursor from this file, and advance it once OUT is whole.")
    ] = None,
    new: New = False,
    county: Counties = None,
    novelty: Novelty = None,
    as_of: AsOf = None,
    window: Window = None,
    format_name: FormatName = None,
) -> None:
    """Write what was added, updated, closed, moved, merged, split or removed since a cursor."""
    from store.database import open_store
    from store.exports.cursors import write_cursor
    from store.exports.files import export_changes
    from store.exports.filters import PlaceFilter
    from workers.settings import load_settings

    wanted = PlaceFilter.checked(counties=county, novelty=novelty, new=new, as_of=as_of, window_days=window)
    noted = _noted_cursor(cursor_file, out)
    with open_store(load_settings(store=store).store) as opened:
        start = noted if after is None else after
        exported = export_changes(opened, _destination(out), wanted, format_name, start)
    if cursor_file:
        write_cursor(cursor_file, exported.cursor)
    _report(exported.rows, "change", out, exported.cursor)


def _noted_cursor(cursor_file: Path | None, out: Path) -> int:
    """Refuses a file of another kind before the work starts, since it will be overwritten."""
    from store.exports.cursors import read_cursor

    if cursor_file and cursor_file.resolve() == out.resolve():
        raise KaimuError("the cursor needs a file of its own")
    return read_cursor(cursor_file) if cursor_file else 0


def _destination(out: Path) -> Path | BinaryIO:
    return sys.stdout.buffer if str(out) == "-" else out


def _report(rows: int, noun: str, out: Path, cursor: int) -> None:
    where = "" if str(out) == "-" else f" to {out}"
    typer.echo(f"Wrote {rows:,} {noun}{'' if rows == 1 else 's'}{where}, up to cursor {cursor}.", err=True)
