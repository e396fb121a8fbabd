"""The stored pages behind reviewers' decisions, for training."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from pipelines.records import RawPage
from store.pages import load_bodies
from store.schema.work import pages

IDS_AT_ONCE = 500


def reviewed_bodies(connection: Connection, urls: Collection[str]) -> list[RawPage]:
    """A page whose body has expired is left out."""
    listed = connection.execute(select(pages.c.id, pages.c.url, pages.c.content_type))
    wanted = {page_id: (url, content_type) for page_id, url, content_type in listed if url in urls}
    ids, found = sorted(wanted), []
    for first in range(0, len(ids), IDS_AT_ONCE):
        for page_id, body in load_bodies(connection, ids[first : first + IDS_AT_ONCE]).items():
            url, content_type = wanted[page_id]
            found.append(RawPage(url, body, content_type))
    return found
