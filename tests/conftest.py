import os
from contextlib import closing

import pytest

from store.database import open_store
from tests.support.servers import PostgresServer, RedisServer


@pytest.fixture(autouse=True, scope="session")
def no_settings_from_outside():
    """A developer's own variables and kaimu.toml could point the tests at a real store."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.upper().startswith("KAIMU_")]:
            patch.delenv(name)
        patch.setenv("KAIMU_CONFIG", os.devnull)
        yield


@pytest.fixture(scope="session")
def postgres_server():
    with closing(PostgresServer()) as server:
        yield server


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database."""
    url = postgres_server.new_database()
    yield url
    # At once, since thousands of files that have reached the disk can take a minute to delete.
    postgres_server.drop_database(url)


@pytest.fixture
def redis_server():
    """A server of this test's own, to stop, start and flush."""
    with closing(RedisServer()) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def store_location(request, tmp_path):
    """Where a store may be made, on each database in turn."""
    return (
        str(tmp_path / "kaimu.db") if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    )


@pytest.fixture
def store(store_location):
    with open_store(store_location, create=True) as opened:
        yield opened


@pytest.fixture
def sqlite_store(tmp_path):
    with open_store(tmp_path / "kaimu.db", create=True) as opened:
        yield opened
