"""`kaimu place ...` and `kaimu forget`: looking at places, and correcting them."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kaimu.options import StoreOption
from pipelines.errors import KaimuError

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from store.places.decisions import Reviewer

app = typer.Typer()
place = typer.Typer(
    help="Look at places and correct them. Decisions outlive later crawls.", no_args_is_help=True
)
app.add_typer(place, name="place")

PlaceId = Annotated[str, typer.Argument(metavar="ID")]
OtherId = Annotated[str, typer.Argument(metavar="OTHER")]
Author = Annotated[str | None, typer.Option("--by", metavar="NAME", help="Who decided.")]
Limit = Annotated[int, typer.Option(min=1, max=1_000_000, help="The most lines to print.")]


@place.command()
def find(
    text: Annotated[str, typer.Argument(help="Part of a name, or a road and number.")],
    store: StoreOption = None,
    limit: Limit = 50,
) -> None:
    """Print the places that match, one JSON line each."""
    from store.places.lookup import find_places

    with _reading(store) as connection:
        _print(*find_places(connection, text, limit))


@place.command()
def review(store: StoreOption = None, limit: Limit = 50) -> None:
    """Print possible duplicates, then doubtful places, the most useful first."""
    from store.places.lookup import awaiting_review

    with _reading(store) as connection:
        _print(*awaiting_review(connection, limit))


@place.command()
def show(place_id: PlaceId, store: StoreOption = None) -> None:
    """Print a place with its mentions and decisions, as JSON."""
    from store.places.lookup import place_with_evidence

    with _reading(store) as connection:
        _print(place_with_evidence(connection, place_id))


@place.command()
def accept(place_id: PlaceId, store: StoreOption = None, by: Author = None) -> None:
    """Verify a place, whatever its evidence."""
    _decide(store, by, lambda reviewer: reviewer.accept(place_id))


@place.command()
def reject(place_id: PlaceId, store: StoreOption = None, by: Author = None) -> None:
    """Keep a place out of every export."""
    _decide(store, by, lambda reviewer: reviewer.reject(place_id))


@place.command()
def edit(
    place_id: PlaceId,
    changes: Annotated[list[str], typer.Argument(metavar="FIELD=VALUE...")],
    store: StoreOption = None,
    by: Author = None,
) -> None:
    """Correct a place's fields.

    They are name, address, lat, lon, status, opened_on, phone, opening_hours, brand, branch, website and
    category. An empty value clears one.
    """
    if malformed := [change for change in changes if "=" not in change]:
        raise KaimuError(f"{malformed[0]!r} must look like FIELD=VALUE")
    fields = dict(change.split("=", 1) for change in changes)
    _decide(store, by, lambda reviewer: reviewer.edit(place_id, fields))


@place.command()
def merge(place_id: PlaceId, other_id: OtherId, store: StoreOption = None, by: Author = None) -> None:
    """Make two places one. OTHER becomes a redirect to ID."""
    _decide(store, by, lambda reviewer: reviewer.merge(place_id, other_id))


@place.command()
def keep_apart(place_id: PlaceId, other_id: OtherId, store: StoreOption = None, by: Author = None) -> None:
    """Say that two places are not duplicates."""
    _decide(store, by, lambda reviewer: reviewer.keep_apart(place_id, other_id))


@place.command()
def split(
    place_id: PlaceId,
    mention_ids: Annotated[list[int], typer.Argument(metavar="MENTION...", help="From `kaimu place show`.")],
    store: StoreOption = None,
    by: Author = None,
) -> None:
    """Move some of a place's mentions to a place of their own."""
    _decide(store, by, lambda reviewer: reviewer.split(place_id, mention_ids))


@place.command()
def undo(decision_id: Annotated[int, typer.Argument(metavar="DECISION")], store: StoreOption = None) -> None:
    """Take a decision back."""
    _decide(store, None, lambda reviewer: reviewer.undo(decision_id))


@app.command()
def forget(
    site: Annotated[str, typer.Argument(help="A host name, not one page. Subdomains go with it.")],
    store: StoreOption = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would go, and change nothing.")
    ] = False,
) -> None:
    """Erase a site's pages, its excerpts and the places that rested on them alone."""
    from store.database import open_store, utc_now
    from store.places.forgetting import forget_site
    from workers.settings import load_settings

    settings = load_settings(store=store)
    with open_store(settings.store) as opened, opened.write() as connection:
        forgotten = forget_site(connection, site, settings, utc_now())
        if dry_run:
            connection.rollback()
    _print(forgotten._asdict())
    if not dry_run:
        print(
            f"Erased {forgotten.site}. To keep later crawls away, add it to the `blocked_domains` setting.",
            file=sys.stderr,
        )


@contextmanager
def _reading(store: str | None) -> Iterator["Connection"]:
    from store.database import open_store
    from workers.settings import load_settings

    with open_store(load_settings(store=store).store) as opened, opened.read() as connection:
        yield connection


def _decide(store: str | None, author: str | None, decide: Callable[["Reviewer"], int]) -> None:
    from store.database import open_store, utc_now
    from store.places.decisions import Reviewer
    from workers.settings import load_settings

    settings = load_settings(store=store)
    with open_store(settings.store) as opened, opened.write() as connection:
        decision_id = decide(Reviewer(connection, settings, utc_now(), author))
    _print({"decision": decision_id})


def _print(*records: dict[str, Any]) -> None:
    import orjson

    for record in records:
        sys.stdout.buffer.write(
            orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS)
        )
