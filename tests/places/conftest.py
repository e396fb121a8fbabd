import pytest

from tests.support.evidence import PlaceTable


@pytest.fixture
def table(store):
    """On each database in turn."""
    return PlaceTable(store)


@pytest.fixture
def quick_table(sqlite_store):
    """For rules that owe nothing to the database."""
    return PlaceTable(sqlite_store)
