"""The health of a store and of those who work on it, as data for `kaimu status` and the console."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from store.database import Store
from store.extraction_queue import count_set_aside
from store.nodes import Node, live_nodes
from store.quota import QuotaState, quota_states
from store.runs import Run, current_run, last_runs
from workers.lifecycle import GRACE
from workers.logs import Redactor
from workers.queues import Queue, read_queues
from workers.settings import Settings
from workers.summary import RunSummary, summarise

RUNS_SHOWN = 5
BROKER_SECONDS = 2


@dataclass(frozen=True, slots=True)
class QueueStatus:
    depth: int
    oldest: datetime | None
    oldest_seconds: float | None
    per_minute: int
    workers: int
    #: Why its work is not moving, if it is not.
    stalled: str | None


@dataclass(frozen=True, slots=True)
class QuotaStatus:
    endpoint: str
    outgoing: str
    used: int
    left: int
    cool_until: datetime | None
    reason: str | None


@dataclass(frozen=True, slots=True)
class Status:
    store: str
    checked_at: datetime
    #: False when there is any problem.
    healthy: bool
    #: Work is stalled, and stays so until someone acts.
    problems: list[str]
    #: Worth knowing, though work goes on.
    warnings: list[str]
    queues: dict[str, QueueStatus]
    workers: list[Node]
    quotas: list[QuotaStatus]
    set_aside: int
    #: Newest first.
    runs: list[RunSummary]


def read_status(store: Store, settings: Settings, now: datetime) -> Status:
    with store.read() as connection:
        queues, nodes, run = (
            read_queues(connection, now),
            live_nodes(connection, now),
            current_run(connection),
        )
        quotas = [_quota_status(state) for state in quota_states(connection, now)]
        summaries = [summarise(connection, each) for each in last_runs(connection, RUNS_SHOWN)]
        set_aside = count_set_aside(connection)
    judge = _Judge(settings, queues, nodes, run, now)
    statuses = {name: judge.queue_status(name) for name in queues}
    problems = [
        f"The {name} queue is stalled: {queue.stalled}." for name, queue in statuses.items() if queue.stalled
    ]
    problems += _broker_problems(settings)
    warnings = list(_warnings(summaries, quotas, set_aside, now))
    return Status(
        str(store), now, not problems, problems, warnings, statuses, nodes, quotas, set_aside, summaries
    )


def _quota_status(state: QuotaState) -> QuotaStatus:
    return QuotaStatus(state.endpoint, state.outgoing, state.used, state.left, state.cool_until, state.reason)


@dataclass(frozen=True)
class _Judge:
    settings: Settings
    queues: dict[str, Queue]
    nodes: list[Node]
    run: Run | None
    now: datetime

    def queue_status(self, name: str) -> QueueStatus:
        queue = self.queues[name]
        age = max((self.now - queue.oldest).total_seconds(), 0) if queue.oldest else None
        return QueueStatus(
            queue.depth, queue.oldest, age, queue.per_minute, self._count(name), self._stall(name)
        )

    def _count(self, role: str) -> int:
        return sum(role in node.roles for node in self.nodes)

    def _stall(self, name: str) -> str | None:
        queue = self.queues[name]
        # Between runs, and in a pause, URLs are meant to wait. In a run, searches do so outside the queue.
        if not (self.run and self.run.is_crawling(self.now) if name == "crawl" else queue.depth):
            return None
        if not self._count(name):
            return "it has work and no worker"
        if not self._count("schedule"):
            return "no scheduler is handing out its work"
        is_held_back = name == "crawl" and self.queues["extract"].depth >= self.settings.max_backlog
        if queue.oldest is None or is_held_back:
            return None
        idle = self.now - max(queue.oldest, queue.last_progress or queue.oldest)
        if idle > timedelta(seconds=self.settings.stall_seconds):
            return f"its workers have finished nothing for {idle / timedelta(minutes=1):.0f} minutes"
        return None


def _broker_problems(settings: Settings) -> list[str]:
    if not settings.broker:
        return []
    from redis import Redis, RedisError

    try:
        with Redis.from_url(settings.broker, socket_timeout=BROKER_SECONDS, retry=None) as client:
            client.ping()
    except (RedisError, ValueError) as error:
        return [Redactor(settings)(f"The broker does not answer: {error}")]
    return []


def _warnings(
    runs: list[RunSummary], quotas: list[QuotaStatus], set_aside: int, now: datetime
) -> Iterator[str]:
    if runs and runs[0].paused:
        yield f"Run {runs[0].id} is paused; `kaimu resume` carries on."
    if last := next((run for run in runs if run.finished_at), None):
        if last.state == "failed":
            yield f"Run {last.id} failed: {last.note}."
        elif last.state == "finished" and not last.new_places:
            yield f"Run {last.id} found no new place."
        if last.day and not last.export_path and last.finished_at and now > last.finished_at + GRACE:
            yield f"The export for {last.day} has not been written; see the scheduler's log."
    for quota in quotas:
        if quota.cool_until:
            yield f"{quota.endpoint} is cooling off for {quota.outgoing}: {quota.reason}."
    if set_aside:
        yield f"Pages set aside: {set_aside}. `kaimu requeue --list` says why."
