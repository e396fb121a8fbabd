"""`kaimu import`."""

from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kaimu.options import StoreOption

if TYPE_CHECKING:
    from store.basemap.entries import Problem, Report
    from store.basemap.importing import Imported

app = typer.Typer()

PROBLEMS_SHOWN = 50


def _column(content: str) -> Any:
    return typer.Option(metavar="HEADER", help=f"The column of {content}.")


@app.command("import")
def import_file(
    file: Annotated[
        Path,
        typer.Argument(exists=True, dir_okay=False, help="CSV, XLSX, GeoJSON or GeoParquet, gzipped or not."),
    ],
    store: StoreOption = None,
    id_column: Annotated[str | None, _column("your ids")] = None,
    name_column: Annotated[str | None, _column("names")] = None,
    address_column: Annotated[str | None, _column("addresses")] = None,
    county_column: Annotated[str | None, _column("counties, if addresses lack them")] = None,
    district_column: Annotated[str | None, _column("districts, if addresses lack them")] = None,
    phone_column: Annotated[str | None, _column("phone numbers")] = None,
    lat_column: Annotated[str | None, _column("latitudes or northings")] = None,
    lon_column: Annotated[str | None, _column("longitudes or eastings")] = None,
    sheet: Annotated[str | None, typer.Option(help="Read only this sheet of a workbook.")] = None,
    county: Annotated[str | None, typer.Option(help="The county of addresses that name none.")] = None,
    crs: Annotated[
        str | None, typer.Option(help="For coordinates that are not degrees: EPSG:3826 for TWD97.")
    ] = None,
    address_points: Annotated[
        bool, typer.Option("--address-points", help="The file holds street doors and their coordinates.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Drop all that earlier imports brought.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Import nothing if any row has a problem.")
    ] = False,
    all_problems: Annotated[
        bool, typer.Option("--all-problems", help=f"List every bad row, not the first {PROBLEMS_SHOWN}.")
    ] = False,
) -> None:
    """Load your base map, so that each place says whether you have it. Importing again updates it."""
    from store.basemap.importing import import_base_map
    from store.basemap.options import ImportOptions
    from store.basemap.points import import_address_points
    from store.database import open_store
    from workers.settings import load_settings

    named = {"id": id_column, "name": name_column, "address": address_column, "phone": phone_column}
    named |= {"county": county_column, "district": district_column, "lat": lat_column, "lon": lon_column}
    columns = {field: header for field, header in named.items() if header}
    options, report = ImportOptions(columns, sheet, county, crs, replace, strict), _reporter(all_problems)
    settings = load_settings(store=store)
    with open_store(settings.store, create=True) as opened:
        if address_points:
            points = import_address_points(opened, file, settings, options, report)
            _show_columns(points.columns)
            typer.echo(f"Address points: {points.loaded:,} loaded, {points.skipped:,} skipped.")
            typer.echo(f"Verified places that stand on your points: {points.pinned:,}.")
        else:
            _summarise(import_base_map(opened, file, options, settings.models, report))


def _reporter(all_problems: bool) -> "Report":
    numbers = count(1)

    def report(problem: "Problem") -> None:
        number = next(numbers)
        if all_problems or number <= PROBLEMS_SHOWN:
            typer.echo(problem, err=True)
        elif number == PROBLEMS_SHOWN + 1:
            typer.echo("There are more problems; --all-problems lists them.", err=True)

    return report


def _show_columns(columns: dict[str, list[str]]) -> None:
    read = (f"{field} from {', '.join(map(repr, headers))}" for field, headers in columns.items())
    typer.echo(f"Read {'; '.join(read)}.", err=True)


def _summarise(imported: "Imported") -> None:
    _show_columns(imported.columns)
    counts = asdict(imported)
    kinds = ("added", "updated", "unchanged", "removed", "skipped")
    typer.echo(f"Base map: {', '.join(f'{counts[kind]:,} {kind}' for kind in kinds)}.")
    if imported.removed_from:
        typer.echo(f"The removed rows came from {', '.join(imported.removed_from)}.")
    if imported.kept:
        typer.echo(
            f"Rows of earlier imports that this file lacks: {imported.kept:,} kept; --replace drops them."
        )
    typer.echo(f"Verified places that are in the base map: {imported.known:,}.")
