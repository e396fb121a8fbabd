"""Takes reviewers' decisions, from the review page and from a place's own."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Request, Response
from starlette.datastructures import FormData

from kaimu.console.access import reviewer_name
from kaimu.console.rendering import redirect
from kaimu.console.state import console_of
from pipelines.errors import KaimuError
from store.database import utc_now
from store.places.decisions import Reviewer
from store.places.edits import EDITABLE
from store.places.lookup import current_place
from store.reviewing import made_with

Text = Annotated[str, Form()]
Flag = Annotated[bool, Form()]
RowId = Annotated[int, Form(ge=1, lt=2**63)]

router = APIRouter(prefix="/decisions")


@contextmanager
def _reviewing(request: Request) -> Iterator[Reviewer]:
    console = console_of(request)
    with console.store.write() as connection:
        yield Reviewer(connection, console.settings, utc_now(), reviewer_name(request))


def _name_of(reviewer: Reviewer, place_id: str) -> str:
    return str(current_place(reviewer.connection, place_id)["name"])


@router.post("/verdict")
def give_verdict(
    request: Request,
    place_id: Text,
    verdict: Annotated[Literal["accept", "reject"], Form()],
    audit: Flag = False,
    back: Text = "/review",
) -> Response:
    with _reviewing(request) as reviewer:
        name = _name_of(reviewer, place_id)
        (reviewer.accept if verdict == "accept" else reviewer.reject)(place_id, audit=audit)
    return redirect(
        request, back, "Accepted: {name}" if verdict == "accept" else "Rejected: {name}", name=name
    )


async def _whole_form(request: Request) -> FormData:
    return await request.form()


@router.post("/fix")
def fix(
    request: Request,
    form: Annotated[FormData, Depends(_whole_form)],
    place_id: Text,
    accept: Flag = False,
    back: Text = "/review",
) -> Response:
    with _reviewing(request) as reviewer:
        changed = _changed_fields(form)
        if changed or not accept:
            reviewer.edit(place_id, changed)
        if accept:
            reviewer.accept(place_id)
        name = _name_of(reviewer, place_id)
    return redirect(request, back, "Fixed: {name}", name=name)


def _changed_fields(form: FormData) -> dict[str, object]:
    """An edit outlasts later evidence, so a field that the reviewer left as it was shown is no part of it."""
    changed = {name for name in EDITABLE if name in form and form[name] != form.get(f"shown_{name}")}
    if changed & {"lat", "lon"}:
        changed |= {"lat", "lon"}
    return {name: form.get(name) for name in changed}


@router.post("/merge")
def merge(request: Request, keep_id: Text, other_id: Text, back: Text = "/review") -> Response:
    with _reviewing(request) as reviewer:
        reviewer.merge(keep_id.strip(), other_id.strip())
        name = _name_of(reviewer, keep_id.strip())
    return redirect(request, back, "Merged into: {name}", name=name)


@router.post("/keep-apart")
def keep_apart(request: Request, place_id: Text, other_id: Text, back: Text = "/review") -> Response:
    with _reviewing(request) as reviewer:
        reviewer.keep_apart(place_id, other_id)
    return redirect(request, back, "Kept as two places.")


@router.post("/split")
def split(request: Request, place_id: Text, mention_id: RowId, back: Text = "/review") -> Response:
    with _reviewing(request) as reviewer:
        reviewer.split(place_id, [mention_id])
    return redirect(request, back, "Split off as a place of its own.")


@router.post("/undo")
def undo(request: Request, decision_id: RowId, back: Text = "/review") -> Response:
    with _reviewing(request) as reviewer:
        if not (together := made_with(reviewer.connection, decision_id)):
            raise KaimuError("that decision has been undone already")
        for each in together:
            reviewer.undo(each)
    return redirect(request, back, "Undone.")
