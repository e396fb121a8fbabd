"""The files that each scheduled run leaves in the export folder."""

import logging

from store import runs
from store.database import Store
from store.exports.files import export_changes, export_places
from store.locks import try_lock
from store.runs import Run
from workers.settings import Settings
from workers.summary import summarise

logger = logging.getLogger(__name__)


def write_exports(store: Store, settings: Settings) -> None:
    """For each scheduled run that has ended: all verified places, and the changes since the last export."""
    with store.read() as connection:
        if not runs.unexported_runs(connection):
            return
    with try_lock(store, "export") as held:
        with store.read() as connection:
            unexported = runs.unexported_runs(connection) if held else []
        for run in unexported:
            _export(store, settings, run)


def _export(store: Store, settings: Settings, run: Run) -> None:
    folder = settings.export_folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    with store.read() as connection:
        cursor, summary = runs.last_export_cursor(connection), summarise(connection, run)
    path = folder / f"places-{run.key}.{settings.export_format}"
    export_places(store, path)
    changes = export_changes(store, folder / f"changes-{run.key}.jsonl", after=cursor)
    with store.write() as connection:
        runs.record_export(connection, run.id, str(path), changes.cursor)
    level = logging.ERROR if run.state == "failed" else logging.INFO
    ending = f"{run.state} ({run.note})" if run.note else run.state
    found = f"{summary.counts['pages']} pages, {summary.new_places} new places"
    logger.log(level, "run %d %s: %s, exported to %s", run.id, ending, found, path)
