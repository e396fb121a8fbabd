"""Finds places by any part of a name, by street or by id, through an index that both databases have."""

from collections.abc import Iterable, Mapping

from sqlalchemy import ColumnElement, Connection, Select, bindparam, false, intersect, literal, select

from pipelines.matching.names import LONGEST_NAME, fold, words_of
from store.batches import insert_rows
from store.places.entries import address_from
from store.places.identity import ID_PREFIX, PlaceRow
from store.schema.places import place_terms, places

TERM_LENGTH = 12
MOST_WORDS = 4
_UNINDEX = place_terms.delete().where(
    place_terms.c.term == bindparam("old_term"), place_terms.c.place_id == bindparam("old_place_id")
)


def matches(text: str) -> ColumnElement[bool]:
    """A condition on `places`: each word begins a part of a name, an alias or the street address."""
    # With an IN for each word, PostgreSQL guesses that each range is one row, and nests the loops.
    sets = holders(text)
    return places.c.id.in_(intersect(*sets)) if sets else false()


def holders(text: str) -> list[Select[str]]:
    """For each word, the ids of the places that have it. An id may come more than once."""
    words = [word for word in map(fold, text[:LONGEST_NAME].split()[:MOST_WORDS]) if word]
    with_term = [select(place_terms.c.place_id).where(_begins_with(word)) for word in words]
    if words and words[0].startswith(ID_PREFIX):
        with_term[0] = select(with_term[0].union_all(select(literal(words[0]))).subquery())
    return with_term


def index_places(connection: Connection, rows: Iterable[PlaceRow], stored: Mapping[str, PlaceRow]) -> None:
    """Bring the terms of these places up to date. `stored` has the rows that they replace."""
    gone, added = [], []
    for row in rows:
        place_id, old = row["id"], stored.get(row["id"])
        if old and all(old[name] == row[name] for name in ("name", "aliases", "address")):
            continue
        old_terms, terms = _terms(old) if old else set(), _terms(row)
        gone += [{"old_term": term, "old_place_id": place_id} for term in old_terms - terms]
        added += [{"term": term, "place_id": place_id} for term in terms - old_terms]
    if gone:
        connection.execute(_UNINDEX, gone)
    insert_rows(connection, place_terms, added)


def _begins_with(word: str) -> ColumnElement[bool]:
    start = word[:TERM_LENGTH]
    return (place_terms.c.term >= start) & (place_terms.c.term <= start + "\U0010ffff")


def _terms(row: PlaceRow) -> set[str]:
    """Chinese has no spaces, so a term starts at every character; in other scripts, at every word."""
    terms = {fold(address_from(row["address_parts"]).street_door)[:TERM_LENGTH]}
    for name in (row["name"], *row["aliases"]):
        words = words_of(name[:LONGEST_NAME])
        rest = "".join(words)
        for word in words:
            for start, character in enumerate(word):
                if not start or not character.isascii() or not word[start - 1].isascii():
                    terms.add(rest[start : start + TERM_LENGTH])
            rest = rest[len(word) :]
    return terms - {""}
