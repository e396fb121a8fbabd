"""The table and map of places, its downloads, and each place's own page."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse
from sqlalchemy import Connection

from kaimu.console.choices import Choices
from kaimu.console.rendering import redirect, render
from kaimu.console.state import Shared
from kaimu.console.viewport import Viewport
from pipelines.taiwan.regions import REGION_CODES
from store import browsing, reviewing
from store.browsing import Selection
from store.days import today_in_taiwan
from store.exports.files import stream_places
from store.exports.filters import NOVELTIES, STATUSES
from store.exports.formats import FORMATS, format_named
from store.exports.reading import Row
from store.places.edits import EDITABLE

ROWS_A_PAGE = 25
MOST_PINS = 500
MENTIONS_A_PAGE = 20
MOST_HISTORY = 50
MOST_NEIGHBOURS = 9
NO_SUCH_PLACE = "there is no place with that id"

router = APIRouter()


class PageChoices(Choices):
    #: Set once the map has been moved, after which only the places on it are listed.
    view: str | None = None

    @property
    def viewport(self) -> Viewport | None:
        return Viewport.parse(self.view) if self.view else None

    def in_view(self) -> Selection:
        return self.selection(self.viewport.area if self.viewport else None)


def view_around(places: list[Row]) -> Viewport:
    return Viewport.around([(place["lat"], place["lon"]) for place in places if place["lat"] is not None])


@router.get("/places")
def list_places(request: Request, console: Shared, choices: Annotated[PageChoices, Query()]) -> Response:
    selection = choices.in_view()
    with console.store.read() as connection:
        found = browsing.page_of_places(
            connection, selection, choices.after, MOST_PINS + 1, newest_first=True
        )
        found_few = selection.text and choices == PageChoices(q=choices.q) and len(found) <= ROWS_A_PAGE
        unpublished = (
            browsing.unpublished_places(connection, selection.text, ROWS_A_PAGE) if found_few else []
        )
    return render(
        request,
        "places.html",
        choices=choices,
        wanted=selection.wanted,
        is_filtered=choices != PageChoices(after=choices.after),
        rows=found[:ROWS_A_PAGE],
        next_cursor=found[ROWS_A_PAGE:] and browsing.cursor_of(found[ROWS_A_PAGE - 1]),
        pins=found[:MOST_PINS],
        has_more_than_pins=len(found) > MOST_PINS,
        unpublished=unpublished,
        total=console.totals.get().get("verified", 0),
        view=choices.viewport or view_around(found),
        today=today_in_taiwan(),
        options={"counties": REGION_CODES, "statuses": STATUSES, "novelties": NOVELTIES, "formats": FORMATS},
    )


def _until_sent() -> Iterator[ExitStack]:
    with ExitStack() as stack:
        yield stack


@router.get("/download/{format}")
def download(
    console: Shared,
    format: str,
    choices: Annotated[PageChoices, Query()],
    until_sent: Annotated[ExitStack, Depends(_until_sent)],
) -> Response:
    chosen, selection = format_named(format), choices.in_view()
    chunks = (
        chunk for chunk in stream_places(console.store, selection.wanted, format, *selection.conditions())
    )
    # A download that is cancelled must give its connection back.
    until_sent.callback(chunks.close)
    # Read here, so that a store that is down gives an error and not an empty file.
    first = next(chunks, b"")
    name = f"places-{today_in_taiwan()}{chosen.suffixes[0]}"
    return StreamingResponse(
        chain([first], chunks),
        media_type=chosen.media_type,
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


@router.get("/places/{place_id}")
def show_place(
    request: Request, console: Shared, place_id: str, page: Annotated[int, Query(ge=1, le=10**6)] = 1
) -> Response:
    with console.store.read() as connection:
        if not (place := browsing.stored_place(connection, place_id)):
            raise HTTPException(404, NO_SUCH_PLACE)
        if place["merged_into"]:
            return redirect(
                request, f"/places/{place['merged_into']}", "That place was merged into this one."
            )
        skipped = (page - 1) * MENTIONS_A_PAGE
        return render(
            request,
            "place.html",
            place=place,
            published=browsing.published_place(connection, place_id),
            mentions=browsing.mentions_of(connection, place_id, MENTIONS_A_PAGE, skipped),
            page=page,
            has_more=skipped + MENTIONS_A_PAGE < place["mention_count"],
            history=_history(connection, place_id),
            neighbours=reviewing.neighbours_of(connection, place, MOST_NEIGHBOURS),
            view=view_around([place]),
            told_in_history=(*EDITABLE, "confidence"),
        )


def _history(connection: Connection, place_id: str) -> list[Row]:
    """Logged changes and reviewers' decisions together, the latest first."""
    changes = browsing.changes_of(connection, place_id, MOST_HISTORY)
    decisions = reviewing.decisions_on(connection, place_id, MOST_HISTORY)
    entries = [change | {"at": change["changed_at"]} for change in changes]
    entries += [decision | {"at": decision["decided_at"]} for decision in decisions]
    return sorted(entries, key=lambda entry: entry["at"], reverse=True)[:MOST_HISTORY]
