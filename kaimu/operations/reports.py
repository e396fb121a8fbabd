"""Summaries and status as people read them."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

import orjson
import typer
from rich.cells import cell_len

from pipelines.pages.dates import TAIWAN
from workers.status import Status
from workers.summary import FUNNEL, RunSummary

MAX_FAILED_SOURCES = 10
_PLACE_CHANGES = ("updated", "closed", "moved")


def print_json(value: object) -> None:
    typer.echo(orjson.dumps(value))


def progress_of(run: RunSummary) -> str:
    counts = run.counts
    return (
        f"run {run.id}{' (paused)' if run.paused else ''}: {counts['searches']:,} searches, "
        f"{counts['pages']:,} pages fetched, {counts['mined']:,} mined, {run.new_places:,} new places"
    )


def print_summary(run: RunSummary) -> None:
    took = _duration((run.finished_at or run.started_at) - run.started_at)
    # The note on a run that did not finish is the command's error message.
    note = f": {run.note}" if run.state == "finished" and run.note else ""
    typer.echo(f"Run {run.id} {run.state} after {took}{note}.")
    found = [(run.counts[name], label) for name, label in FUNNEL.items()] + [(run.new_places, "new places")]
    found += [
        (count, f"places {kind}") for kind in _PLACE_CHANGES if (count := run.counts.get(f"places/{kind}"))
    ]
    _print_table(["Found", ""], found)
    _print_table(
        ["Dropped", "step", "reason"], [(drop.count, drop.step, drop.reason) for drop in run.dropped]
    )
    failures = list(run.failed_sources.items())
    _print_table([f"Sources that failed ({len(failures):,})", "cause"], failures[:MAX_FAILED_SOURCES])
    if run.new_places:
        typer.echo("\n`kaimu export places.csv`, with the same --store, writes the places.")


def print_status(status: Status) -> None:
    def ago(moment: datetime | None) -> str | None:
        return _duration(status.checked_at - moment) if moment else None

    typer.echo(f"{status.store}: {'healthy' if status.healthy else 'STALLED'}")
    for line in status.problems + status.warnings:
        typer.echo(f"  {_printable(line)}")
    _print_table(
        ["Queue", "depth", "oldest", "a minute", "workers"],
        [(name, q.depth, ago(q.oldest), q.per_minute, q.workers) for name, q in status.queues.items()],
    )
    _print_table(
        ["Worker", "roles", "processes", "up for", "silent for"],
        [
            (w.name, ", ".join(w.roles), w.processes, ago(w.started_at), ago(w.seen_at))
            for w in status.workers
        ],
    )
    _print_table(
        ["Search endpoint", "from", "used today", "left", "cooling until"],
        [(q.endpoint, q.outgoing, q.used, q.left, _in_taipei(q.cool_until)) for q in status.quotas],
    )
    _print_table(
        ["Run", "started (Taipei)", "state", "searches", "pages", "new places"],
        [
            (r.id, _in_taipei(r.started_at), r.state, r.counts["searches"], r.counts["pages"], r.new_places)
            for r in status.runs
        ],
    )


def _print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Numbers to the right and text to the left, never wrapped, so that lines can be searched."""
    if not rows:
        return
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    are_numbers = [isinstance(value, int) for value in rows[0]]
    typer.echo()
    for line in cells:
        typer.echo("  ".join(_padded(line, widths, are_numbers)).rstrip())


def _padded(line: list[str], widths: list[int], are_numbers: list[bool]) -> Iterable[str]:
    for text, width, is_number in zip(line, widths, are_numbers, strict=True):
        padding = " " * (width - cell_len(text))
        yield padding + text if is_number else text + padding


def _cell(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else _printable(str(value or "-"))


def _printable(text: str) -> str:
    """A server's words may hold the codes that control a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def _duration(span: timedelta) -> str:
    seconds = max(span.total_seconds(), 0)
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def _in_taipei(moment: datetime | None) -> str | None:
    return f"{moment.astimezone(TAIWAN):%Y-%m-%d %H:%M}" if moment else None
