import socket
from collections import Counter
from contextlib import ExitStack, closing
from datetime import timedelta
from ipaddress import ip_address

import pytest
from sqlalchemy import select

from crawler.crawl import crawl
from crawler.network import guard
from crawler.settings import CrawlSettings
from store.database import utc_now
from store.pages import load_bodies
from store.runs import read_counts, start_run
from store.schema.crawl import urls
from store.schema.work import pages
from store.sources import source_outcomes
from tests.support.web import Site

QUICK = {"delay": 0, "search_delay": 0, "retry_delay": 0.01, "only_net": ["127.0.0.0/8"]}


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """The only host names that resolve, each to a list of addresses. No name server is ever asked."""
    known = {}

    async def resolve(host):
        try:
            found = socket.getaddrinfo(host, None, flags=socket.AI_NUMERICHOST)
        except socket.gaierror:
            if host not in known:
                raise
            return [ip_address(address) for address in known[host]]
        return [ip_address(found[0][4][0])]

    monkeypatch.setattr(guard, "resolve", resolve)
    return known


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Should a guard ever fail, the test fails too, and no packet leaves."""
    connect, strays = socket.socket.connect, []

    def checked(self, address):
        if isinstance(address, tuple) and not ip_address(address[0]).is_loopback:
            strays.append(address)
            raise ConnectionRefusedError
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", checked)
    yield
    assert not strays


@pytest.fixture
def new_site():
    with ExitStack() as stack:
        yield lambda *address, **options: stack.enter_context(closing(Site(*address, **options)))


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def dead_url():
    """A port that we hold and do not listen on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


class Crawls:
    """Runs real crawls into one store, and reads back what they left."""

    def __init__(self, store):
        self.store = store

    def start(self):
        with self.store.write() as connection:
            self.run_id = start_run(connection, utc_now(), utc_now() + timedelta(minutes=5)).id

    def shift(self, owner="node", redis_url=None, seconds=120, stop=None, **settings):
        chosen = CrawlSettings(**QUICK | settings)
        return crawl(self.store, chosen, self.run_id, owner, redis_url=redis_url, seconds=seconds, stop=stop)

    def run(self, **settings):
        self.start()
        assert self.shift(**settings)

    def ask(self, question, *arguments):
        with self.store.read() as connection:
            return question(connection, *arguments)

    @property
    def counts(self):
        return self.ask(read_counts, self.run_id)

    @property
    def drops(self):
        return {
            name.split("/", 2)[2]: count for name, count in self.counts.items() if name.startswith("dropped/")
        }

    @property
    def outcomes(self):
        return {outcome.source: outcome for outcome in self.ask(source_outcomes, self.run_id)}

    @property
    def url_states(self):
        with self.store.read() as connection:
            return Counter(connection.scalars(select(urls.c.state)))

    @property
    def pages(self):
        with self.store.read() as connection:
            url_of = dict(connection.execute(select(pages.c.id, pages.c.url)).all())
            return {url_of[page_id]: body for page_id, body in load_bodies(connection, list(url_of)).items()}


@pytest.fixture
def crawls(sqlite_store):
    return Crawls(sqlite_store)


@pytest.fixture
def crawls_on_each_database(store):
    return Crawls(store)
