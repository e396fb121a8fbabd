from contextlib import ExitStack, closing

import pytest

from store.database import utc_now
from tests.console.serving import serving
from tests.support.evidence import PlaceTable
from tests.support.shop_web import ShopWeb
from tests.support.tables import TOWN


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda store, **settings: stack.enter_context(serving(store.location, **settings))


@pytest.fixture
def table(store):
    """The town, on each database in turn."""
    table = PlaceTable(store)
    table.add(*TOWN, now=utc_now())
    return table


@pytest.fixture
def town(sqlite_store):
    table = PlaceTable(sqlite_store)
    table.add(*TOWN, now=utc_now())
    return table


@pytest.fixture
def shops():
    with closing(ShopWeb(6)) as web:
        yield web
