"""The operations page, and its buttons."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Query, Request, Response
from sqlalchemy import Connection

from kaimu.console.access import reviewer_name
from kaimu.console.funnel import funnel_of
from kaimu.console.notices import notices_of
from kaimu.console.rendering import redirect, render
from kaimu.console.state import Shared
from pipelines.errors import KaimuError
from store import extraction_queue, runs
from store.browsing import count_found_since
from store.database import utc_now
from store.days import start_of, taiwan_day
from store.sites import held_sites
from store.sources import source_outcomes
from workers.status import read_status
from workers.summary import summarise

MOST_ROWS = 10
MOST_RUNS = 100
NO_RUN = "no run is in progress"

router = APIRouter()


@router.get("/")
def operations(request: Request, console: Shared, run: Annotated[int | None, Query()] = None) -> Response:
    now = utc_now()
    status = read_status(console.store, console.settings, now)
    with console.store.read() as connection:
        chosen, is_today = _runs_to_show(connection, run, now)
        summaries = [summarise(connection, each) for each in chosen]
        sources = source_outcomes(connection, chosen[0].id) if chosen else []
        set_aside = extraction_queue.list_set_aside(connection, MOST_ROWS)
        held = held_sites(connection, now)
        found_today = count_found_since(connection, start_of(taiwan_day(now)))
    return render(
        request,
        "operations.html",
        store=str(console.store),
        status=status,
        notices=list(notices_of(status, console.jobs.failure, bool(console.settings.broker))),
        running=next((each for each in status.runs if each.state == "running"), None),
        is_busy=console.jobs.is_busy,
        shown_runs=summaries,
        is_today=is_today,
        today=taiwan_day(now),
        found_today=found_today,
        funnel=funnel_of(summaries),
        sources=sorted(sources, key=lambda source: (source.successes > 0, -source.failures)),
        held=held,
        set_aside=set_aside,
        most_rows=MOST_ROWS,
        totals=console.totals.get(),
        yields=console.yields.get() if console.yields.is_ready else None,
    )


def _runs_to_show(connection: Connection, run_id: int | None, now: datetime) -> tuple[list[runs.Run], bool]:
    """The run that was asked for; or else today's, with True; or else the latest."""
    latest = runs.last_runs(connection, MOST_RUNS)
    if run_id is not None:
        if asked := [run for run in latest if run.id == run_id]:
            return asked, False
        raise HTTPException(404, "there is no such run among the latest")
    today = [run for run in latest if (run.finished_at or now) >= start_of(taiwan_day(now))]
    return today or latest[:1], bool(today)


@router.post("/run/start")
def start_run(request: Request, console: Shared) -> Response:
    console.jobs.start_run()
    return redirect(request, "/", "The run is starting.")


@router.post("/run/pause")
def pause_run(request: Request, console: Shared, paused: Annotated[bool, Form()]) -> Response:
    with console.store.write() as connection:
        if not runs.set_paused(connection, paused):
            raise KaimuError(NO_RUN)
    return redirect(request, "/", "Fetching is paused; mining goes on." if paused else "Fetching goes on.")


@router.post("/run/stop")
def stop_run(request: Request, console: Shared, run_id: Annotated[int, Form(ge=1, lt=2**63)]) -> Response:
    note = f"stopped by {reviewer_name(request)}"
    with console.store.write() as connection:
        if not runs.finish_run(connection, run_id, "interrupted", utc_now(), note):
            raise KaimuError(NO_RUN)
    return redirect(request, "/", "Stopped. The next run carries on with what is left.")


@router.post("/set-aside/retry")
def retry_pages(
    request: Request, console: Shared, page_id: Annotated[int | None, Form(ge=1, lt=2**63)] = None
) -> Response:
    with console.store.write() as connection:
        count = extraction_queue.requeue_set_aside(connection, utc_now(), [page_id] if page_id else None)
    console.jobs.mine_waiting()
    return redirect(request, "/", "Pages queued again: {count}.", count=count)
