"""The stored pages behind reviewers' decisions, for training."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from pipelines.records import RawPage
from store.pages import digest_of_url, load_bodies
from store.schema.work import pages

PAGES_AT_ONCE = 500


def reviewed_bodies(connection: Connection, urls: Collection[str]) -> list[RawPage]:
    """A page whose body has expired is left out."""
    digests, found = sorted(map(digest_of_url, urls)), []
    for first in range(0, len(digests), PAGES_AT_ONCE):
        is_wanted = pages.c.url_digest.in_(digests[first : first + PAGES_AT_ONCE])
        rows = connection.execute(select(*pages.c["id", "url", "content_type"]).where(is_wanted)).all()
        bodies = load_bodies(connection, [row.id for row in rows])
        found += [RawPage(row.url, bodies[row.id], row.content_type) for row in rows if row.id in bodies]
    return sorted(found, key=lambda page: page.url)
