"""Searches that look for a second source on a place still in doubt."""

from datetime import datetime, timedelta

from sqlalchemy import Connection

from crawler.sources.base import SearchSource
from crawler.strategy import Choice
from store.places.leads import doubtful_places
from store.searches import Search, places_searched_for

#: By then a new place may have been written up again.
ASK_AGAIN_AFTER = timedelta(days=14)
_LONGEST_QUERY = 200


def choose_doubt(connection: Connection, source: SearchSource, now: datetime) -> Choice | None:
    """One search for the name with the address, for the most useful doubt that has had none lately."""
    searched = places_searched_for(connection, now - ASK_AGAIN_AFTER)
    doubts = doubtful_places(connection, len(searched) + 1)
    if not (doubt := next((doubt for doubt in doubts if doubt.id not in searched), None)):
        return None
    # A name comes from a page, and engines read !, : and - as orders: !! redirects, and !ddg picks an engine.
    words = "".join(letter if letter.isalnum() else " " for letter in f"{doubt.name} {doubt.address}").split()
    query = " ".join(words)[:_LONGEST_QUERY].replace("臺", "台")
    return Choice(Search(source.name, query, place_id=doubt.id), source.search_url(query, None))
