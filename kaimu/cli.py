"""The `kaimu` program: gathers the commands and turns expected failures into one-line messages."""

import importlib
import pkgutil
import sys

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


def main() -> None:
    try:
        app(prog_name="kaimu")
    except (KaimuError, OSError) as error:
        sys.exit(f"kaimu: {error}")
