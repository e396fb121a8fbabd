"""What an operator should know first, in plain words."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from kaimu.console.funnel import why_no_yield
from workers.status import Status
from workers.summary import RunSummary

#: A day, and some slack for a daily run that starts late.
LONGEST_REST = timedelta(hours=26)
MOST_SOURCES = 3
_IN_A_CLUSTER = "Start one with `kaimu worker`."
_EMBEDDED = "Stop the run if one is shown, and start another: it takes up what is waiting."
_MEANINGS = {
    "HTTP 401": "That means that the key is wrong or has expired.",
    "HTTP 403": "That means that it blocks this crawler.",
    "HTTP 429": "That means that it has had too many requests.",
}


class Notice(NamedTuple):
    level: Literal["problem", "warning"]
    sentences: list[str]


def notices_of(status: Status, job_failure: str | None, is_cluster: bool) -> Iterator[Notice]:
    remedy = _IN_A_CLUSTER if is_cluster else _EMBEDDED
    for problem in status.problems:
        yield Notice("problem", [problem, remedy] if "no worker" in problem else [problem])
    if job_failure and not any(job_failure in warning for warning in status.warnings):
        yield Notice("problem", [f"The work started from here broke off: {job_failure}."])
    ended = next((run for run in status.runs if run.finished_at), None)
    for warning in (*status.warnings, *_about_the_latest_run(status)):
        meanings = [meaning for code, meaning in _MEANINGS.items() if code in warning]
        is_of_yield = warning.endswith("found no new place.")
        yield Notice("warning", [warning, *([why_no_yield(ended)] if ended and is_of_yield else meanings)])
    if status.runs and _is_barren_so_far(run := status.runs[0], status.checked_at):
        yield Notice(
            "warning", [f"Run {run.id} has been going for over an hour with no new place.", why_no_yield(run)]
        )


def _is_barren_so_far(run: RunSummary, now: datetime) -> bool:
    return run.state == "running" and not run.new_places and now - run.started_at > timedelta(hours=1)


def _about_the_latest_run(status: Status) -> Iterator[str]:
    if not status.runs:
        return
    run = status.runs[0]
    if run.finished_at and (rest := status.checked_at - run.started_at) > LONGEST_REST:
        yield f"No run has started for {rest // timedelta(hours=1)} hours, so nothing new is being found."
    if run.state == "interrupted" and not run.new_places:
        yield f"Run {run.id} was interrupted, and found no new place."
    # A failed run's own warning names its sources, and a cool-off has one too.
    cooling = {quota.reason for quota in status.quotas}
    failed = [(name, error) for name, error in run.failed_sources.items() if error not in cooling]
    if run.state != "failed":
        yield from (f"The source {name} gave nothing: {error}." for name, error in failed[:MOST_SOURCES])
        if failed[MOST_SOURCES:]:
            yield f"More sources that gave nothing: {len(failed) - MOST_SOURCES}."
