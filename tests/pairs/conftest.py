import pytest

from pipelines.mining import Miner
from pipelines.settings import MiningSettings


@pytest.fixture(scope="session")
def miner():
    return Miner(MiningSettings())
