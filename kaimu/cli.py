"""The `kaimu` program: gathers the commands and turns expected failures into one-line messages."""

import gc
import importlib
import pkgutil
import sys
from contextlib import suppress
from typing import Annotated

import typer

import kaimu.commands
from pipelines.errors import KaimuError

app = typer.Typer(
    help="Find new places in Taiwan on the web before the maps have them.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in pkgutil.iter_modules(kaimu.commands.__path__):
    app.add_typer(importlib.import_module(f"kaimu.commands.{module.name}").app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"kaimu {version('kaimu')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        app(prog_name="kaimu")
    except KaimuError as error:
        sys.exit(f"kaimu: {error}")
    except OSError as error:
        # Python would otherwise flush what a full disk refused, and fail again on its way out.
        with suppress(OSError):
            sys.stdout.close()
        where = f": {error.filename}" if error.filename else ""
        sys.exit(f"kaimu: {error.strerror or error}{where}")
    finally:
        # Spares the interpreter a last search for garbage, which is a fifth of a short command's time.
        gc.freeze()
