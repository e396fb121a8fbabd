"""What a run found, and why it dropped the rest."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, select

from store.runs import Run, RunState, read_counts
from store.schema.places import places
from store.sources import source_outcomes

#: Each counter of the funnel, in order, with its name in reports.
FUNNEL = {
    "searches": "searches",
    "listings": "feeds and listings read",
    "urls": "new URLs",
    "pages": "pages fetched",
    "mined": "pages mined",
    "addresses": "addresses",
    "pairs": "with a name",
    "verified": "verified on their page",
}
_STEPS = ("search", "listing", "fetch", "mine", "pair")


@dataclass(frozen=True, slots=True)
class Drop:
    step: str
    reason: str
    count: int


@dataclass(frozen=True, slots=True)
class RunSummary:
    id: int
    #: The day of a scheduled run.
    day: str | None
    state: RunState
    paused: bool
    started_at: datetime
    finished_at: datetime | None
    #: Why the run failed or ended early.
    note: str | None
    export_path: str | None
    #: Places first verified during the run, less those since merged or rejected.
    new_places: int
    #: The funnel's steps, with zeros, and any other counter, such as `places/closed`.
    counts: dict[str, int]
    dropped: list[Drop]
    #: The last error of each source that never answered.
    failed_sources: dict[str, str | None]


def summarise(connection: Connection, run: Run) -> RunSummary:
    counts, dropped = dict.fromkeys(FUNNEL, 0), []
    for name, count in read_counts(connection, run.id).items():
        match name.split("/", 2):
            case ["dropped", step, reason]:
                dropped.append(Drop(step, reason, count))
            case _:
                counts[name] = count
    dropped.sort(key=lambda drop: ((*_STEPS, drop.step).index(drop.step), -drop.count))
    outcomes = source_outcomes(connection, run.id)
    return RunSummary(
        id=run.id,
        day=run.key,
        state=run.state,
        paused=run.paused,
        started_at=run.started_at,
        finished_at=run.finished_at,
        note=run.note,
        export_path=run.export_path,
        new_places=_count_new_places(connection, run),
        counts=counts,
        dropped=dropped,
        failed_sources={outcome.source: outcome.last_error for outcome in outcomes if not outcome.successes},
    )


def _count_new_places(connection: Connection, run: Run) -> int:
    query = select(func.count().filter(places.c.state == "verified")).where(
        places.c.verified_at >= run.started_at
    )
    if run.finished_at:
        query = query.where(places.c.verified_at <= run.finished_at)
    return connection.execute(query).scalar_one()
