"""The JSON API. It only reads, and its rows are those of the exported tables."""

from collections.abc import Callable
from operator import itemgetter
from typing import Annotated

import orjson
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.security import HTTPBearer
from pydantic import ConfigDict, Field
from sqlalchemy import Connection

from kaimu.console.api_models import ChangePage, EvidencePage, Fault, Place, PlacePage
from kaimu.console.choices import Choices
from kaimu.console.rendering import own_address, render
from kaimu.console.state import Shared
from pipelines.errors import KaimuError
from store.browsing import Area, cursor_of, page_of_places, published_place
from store.database import utc_now
from store.exports.features import JSON_OPTIONS
from store.exports.filters import PlaceFilter
from store.exports.reading import Row, latest_cursor, read_changes, read_evidence
from store.places.lookup import current_id
from store.schema.places import mentions, places
from workers.status import Status, read_status

DEFAULT_ROWS, MOST_ROWS = 100, 1000
_LIMIT = f"The most rows on a page, up to {MOST_ROWS}."
Limit = Annotated[int, Query(ge=1, le=MOST_ROWS, description=_LIMIT)]
After = Annotated[int, Query(ge=0, lt=2**63, description="The number of the last row that you have.")]

#: Only declares the token in OpenAPI; `access.admit` checks it.
bearer = Depends(HTTPBearer(auto_error=False, description="Needed if the console has a password or token."))
router = APIRouter(dependencies=[bearer], responses={"4XX": {"model": Fault}, 503: {"model": Fault}})


class ApiChoices(Choices):
    # A mistyped filter must not pass for the whole table.
    model_config = ConfigDict(extra="forbid")

    bbox: str | None = Field(None, description="West, south, east and north, in degrees, with commas.")
    limit: int = Field(DEFAULT_ROWS, ge=1, le=MOST_ROWS, description=_LIMIT)

    @property
    def area(self) -> Area | None:
        if not self.bbox:
            return None
        try:
            west, south, east, north = map(float, self.bbox.split(","))
        except ValueError:
            raise KaimuError("bbox must be four numbers: west,south,east,north") from None
        if not (-180 <= west <= east <= 180 and -90 <= south <= north <= 90):
            raise KaimuError("bbox must have longitude first: west,south,east,north")
        return Area(west, south, east, north)


@router.get("/api/v1/places", response_model=PlacePage)
def list_places(request: Request, console: Shared, choices: Annotated[ApiChoices, Query()]) -> Response:
    """Verified places, oldest first. To keep a copy, follow the changes from the first page's `cursor`."""
    with console.store.read() as connection:
        rows = page_of_places(connection, choices.selection(choices.area), choices.after, choices.limit + 1)
        return _page(request, rows, choices.limit, cursor_of, cursor=latest_cursor(connection))


@router.get("/api/v1/places/{place_id}", response_model=Place)
def get_place(console: Shared, place_id: str) -> Response:
    """One verified place. The id of a merged place gives the one that it became, under that one's id."""
    with console.store.read() as connection:
        return _json(_published(connection, place_id))


@router.get("/api/v1/places/{place_id}/evidence", response_model=EvidencePage)
def list_evidence(
    request: Request, console: Shared, place_id: str, after: After = 0, limit: Limit = DEFAULT_ROWS
) -> Response:
    """What each page says of a verified place, in order of mention_id."""
    with console.store.read() as connection:
        is_its_own = places.c.id == _published(connection, place_id)["id"]
        rows = read_evidence(connection, PlaceFilter(), is_its_own, mentions.c.id > after, limit=limit + 1)
        return _page(request, list(rows), limit, itemgetter("mention_id"))


@router.get("/api/v1/changes", response_model=ChangePage)
def list_changes(
    request: Request, console: Shared, after: After = 0, limit: Limit = DEFAULT_ROWS
) -> Response:
    """The change feed, in order of sequence. Each row has its place as it stands now."""
    with console.store.read() as connection:
        rows = list(read_changes(connection, PlaceFilter(), after=after, limit=limit + 1))
    cursor = rows[:limit][-1]["sequence"] if rows else after
    return _page(request, rows, limit, itemgetter("sequence"), cursor=cursor)


@router.get("/api/v1/status")
def get_status(console: Shared) -> Status:
    """Queues, workers, search quota and the last runs, as `kaimu status --json` gives them."""
    return read_status(console.store, console.settings, utc_now())


@router.get("/api", include_in_schema=False)
def reference(request: Request) -> Response:
    return render(request, "api.html", openapi=request.app.openapi())


def _published(connection: Connection, place_id: str) -> Row:
    if place := published_place(connection, current_id(connection, place_id) or place_id):
        return place
    raise HTTPException(404, "there is no verified place with that id")


def _page(
    request: Request, rows: list[Row], limit: int, key: Callable[[Row], object], **more: object
) -> Response:
    """`rows` has one more than the limit if there is a next page."""
    next_page = own_address(request, after=key(rows[limit - 1])) if len(rows) > limit else None
    return _json({"items": rows[:limit], "next": next_page, **more})


def _json(answer: Row) -> Response:
    """Encoded as the exports are, so that the two agree to the letter."""
    return Response(orjson.dumps(answer, option=JSON_OPTIONS), media_type="application/json")
