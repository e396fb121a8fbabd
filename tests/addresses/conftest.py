import pytest

from pipelines.addresses.finder import AddressFinder


@pytest.fixture(scope="session")
def finder():
    return AddressFinder()
