"""What an operator should know first, in plain words."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Literal, NamedTuple

from kaimu.console.funnel import why_no_yield
from workers.status import Status

#: A day, and some slack for a daily run that starts late.
LONGEST_REST = timedelta(hours=26)
MOST_SOURCES = 3


class Notice(NamedTuple):
    level: Literal["problem", "warning"]
    sentences: list[str]


def notices_of(status: Status, job_failure: str | None) -> Iterator[Notice]:
    for problem in status.problems:
        yield Notice("problem", [problem])
    if job_failure and not any(job_failure in warning for warning in status.warnings):
        yield Notice("problem", [f"The work started from here broke off: {job_failure}."])
    ended = next((run for run in status.runs if run.finished_at), None)
    for warning in status.warnings:
        is_of_yield = warning.endswith("found no new place.")
        yield Notice("warning", [warning, why_no_yield(ended)] if ended and is_of_yield else [warning])
    for sentence in _about_the_latest_run(status):
        yield Notice("warning", [sentence])


def _about_the_latest_run(status: Status) -> Iterator[str]:
    if not status.runs:
        return
    run = status.runs[0]
    if run.finished_at and (rest := status.checked_at - run.started_at) > LONGEST_REST:
        yield f"No run has started for {rest // timedelta(hours=1)} hours, so nothing new is being found."
    # A failed run's own warning names its sources, and a cool-off has one too.
    cooling = {quota.reason for quota in status.quotas}
    failed = [(name, error) for name, error in run.failed_sources.items() if error not in cooling]
    if run.state != "failed":
        yield from (f"The source {name} gave nothing: {error}." for name, error in failed[:MOST_SOURCES])
        if failed[MOST_SOURCES:]:
            yield f"More sources that gave nothing: {len(failed) - MOST_SOURCES}."
