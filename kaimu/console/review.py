"""The review page: one case at a time, from one of three queues."""

from datetime import timedelta
from itertools import groupby
from typing import Annotated, get_args

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy import Connection

from kaimu.console.access import reviewer_name
from kaimu.console.places import MOST_NEIGHBOURS
from kaimu.console.precision import Precision
from kaimu.console.rendering import render
from kaimu.console.state import Shared
from store import browsing, reviewing
from store.database import utc_now
from store.exports.reading import Row
from store.reviewing import ReviewQueue

MOST_COUNTED = 1000
MENTIONS_SHOWN = 3
DECISIONS_SHOWN = 6
RECENT_DAYS = 30

router = APIRouter()


@router.get("/review")
def review(
    request: Request,
    console: Shared,
    queue: ReviewQueue = "doubtful",
    skip: Annotated[int, Query(ge=0, le=10**6)] = 0,
) -> Response:
    with console.store.read() as connection:
        case = next(iter(reviewing.awaiting(connection, queue, 1, skip)), {})
        shown = [_with_evidence(connection, case[key]) for key in ("id", "other_id") if key in case]
        # The place that keeps its id in a merge is the one that consumers are likelier to have.
        shown.sort(key=lambda place: (place["state"] != "verified", -place["mention_count"], place["id"]))
        may_merge = shown and queue == "doubtful"
        return render(
            request,
            "review.html",
            queue=queue,
            skip=skip,
            counts={
                name: reviewing.count_awaiting(connection, name, MOST_COUNTED)
                for name in get_args(ReviewQueue)
            },
            most_counted=MOST_COUNTED,
            case=case,
            places=shown,
            neighbours=reviewing.neighbours_of(connection, shown[0], MOST_NEIGHBOURS) if may_merge else [],
            decisions=_latest_decisions(connection, reviewer_name(request)),
            precision=Precision(*reviewing.audit_verdicts(connection)),
            recent=Precision(*reviewing.audit_verdicts(connection, utc_now() - timedelta(days=RECENT_DAYS))),
            recent_days=RECENT_DAYS,
        )


def _with_evidence(connection: Connection, place_id: str) -> Row:
    place = browsing.stored_place(connection, place_id) or {}
    return place | {"mentions": browsing.mentions_of(connection, place_id, MENTIONS_SHOWN)}


def _latest_decisions(connection: Connection, author: str) -> list[Row]:
    """One for each keystroke: a fix stands for the acceptance that came with it."""
    decisions = reviewing.decisions_by(connection, author, 2 * DECISIONS_SHOWN)
    together = groupby(decisions, key=lambda decision: (decision["place_id"], decision["decided_at"]))
    return [list(group)[-1] for _, group in together][:DECISIONS_SHOWN]
