"""The health check and the Prometheus metrics. All come from the store, so a restart loses none."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric

from kaimu.console.api import bearer
from kaimu.console.precision import Precision
from kaimu.console.state import Console, Shared
from store.database import utc_now
from store.errors import StoreError
from store.reviewing import audit_verdicts
from store.runs import last_runs
from workers.status import Status, read_status
from workers.summary import FUNNEL, RunSummary

_QUEUE_GAUGES = {
    "depth": "URLs, pages or listings in the queue.",
    "oldest_seconds": "The age of the queue's oldest item.",
    "per_minute": "Items finished in the last minute.",
    "workers": "Live workers that serve the queue.",
}

router = APIRouter()


@router.get("/health", responses={503: {"description": "The store does not answer."}})
def health(console: Shared) -> JSONResponse:
    """200 if the store answers. It needs no token, and a stalled queue does not fail it."""
    try:
        with console.store.read() as connection:
            last_runs(connection, 1)
    except StoreError:
        return JSONResponse({"status": "the store does not answer"}, 503)
    return JSONResponse({"status": "ok"})


@router.get("/metrics", response_class=PlainTextResponse, dependencies=[bearer])
def metrics(console: Shared) -> Response:
    """Gauges in Prometheus's text format."""
    return Response(generate_latest(_Collector(console)), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass(frozen=True)
class _Collector:
    console: Console

    def collect(self) -> Iterator[Metric]:
        try:
            found = list(_from_store(self.console))
        except StoreError:
            found = []
        yield _gauge("store_up", "1 if the store answers.", bool(found))
        yield from found


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"kaimu_{name}", meaning, value)


def _gauges(name: str, meaning: str, labels: str, values: Mapping[Any, float]) -> Metric:
    """`values` is keyed by tuples, with a value for each label."""
    family = GaugeMetricFamily(f"kaimu_{name}", meaning, labels=labels.split())
    for label_values, value in values.items():
        family.add_metric(label_values, value)
    return family


def _from_store(console: Console) -> Iterator[Metric]:
    status = read_status(console.store, console.settings, utc_now())
    if console.settings.broker:
        is_down = any("broker" in problem for problem in status.problems)
        yield _gauge("broker_up", "1 if the broker answers.", not is_down)
    yield _gauge("set_aside_pages", "Pages set aside because mining them kept failing.", status.set_aside)
    totals = console.totals.get()
    by_state = {(state,): totals.get(state, 0) for state in ("verified", "doubtful", "rejected")}
    yield _gauges("places", "Places in the store.", "state", by_state)
    yield from _of_queues(status)
    yield from _of_quotas(status)
    if status.runs:
        yield from _of_latest_run(status.runs[0])
    if ended := next((run for run in status.runs if run.finished_at), None):
        yield _gauge("ended_run_failed", "1 if the last run to end failed.", ended.state == "failed")
        yield _gauge("ended_run_new_places", "Places that the last run to end found.", ended.new_places)
    with console.store.read() as connection:
        precision = Precision(*audit_verdicts(connection))
    if precision.audited:
        bounds = zip(("low", "high", "estimate"), (*precision.interval, precision.estimate), strict=True)
        by_bound = {(bound,): value for bound, value in bounds}
        yield _gauges("audited_precision", "Precision by audit, with its 95% interval.", "bound", by_bound)


def _of_queues(status: Status) -> Iterator[Metric]:
    queues = status.queues.items()
    for field, meaning in _QUEUE_GAUGES.items():
        values = {(name,): getattr(queue, field) or 0 for name, queue in queues}
        yield _gauges(f"queue_{field}", meaning, "queue", values)
    stalled = {(name,): bool(queue.stalled) for name, queue in queues}
    yield _gauges("queue_stalled", "1 if the queue's work is not moving.", "queue", stalled)


def _of_quotas(status: Status) -> Iterator[Metric]:
    quotas = {(quota.endpoint, quota.outgoing): quota for quota in status.quotas}.items()
    labels = "endpoint outgoing"
    yield _gauges("quota_used", "Searches made today.", labels, {key: quota.used for key, quota in quotas})
    yield _gauges("quota_left", "Searches left today.", labels, {key: quota.left for key, quota in quotas})
    cooling = {key: bool(quota.cool_until) for key, quota in quotas}
    yield _gauges("quota_cooling", "1 while the endpoint is left alone after a refusal.", labels, cooling)


def _of_latest_run(run: RunSummary) -> Iterator[Metric]:
    yield _gauge("run_start_timestamp_seconds", "When the latest run started.", run.started_at.timestamp())
    yield _gauge("run_in_progress", "1 while a run is in progress.", run.state == "running")
    yield _gauge("run_paused", "1 while that run is paused.", run.paused)
    steps = {(name,): run.counts[name] for name in FUNNEL} | {("new_places",): run.new_places}
    yield _gauges("run_funnel", "What the latest run has done.", "step", steps)
    dropped = {(drop.step, drop.reason): drop.count for drop in run.dropped}
    yield _gauges("run_dropped", "What the latest run has dropped.", "step reason", dropped)
    yield _gauge("run_failed_sources", "Sources that gave the latest run nothing.", len(run.failed_sources))
