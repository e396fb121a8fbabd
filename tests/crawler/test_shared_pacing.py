import asyncio
import time

import pytest

from crawler.network import shared_pacing
from crawler.network.shared_pacing import SharedPace

ADDRESS = "127.0.0.2"
DELAY = 600


@pytest.fixture
def ask(redis_server, monkeypatch):
    """Runs a coroutine of a node's pace, against a Redis that has been up for longer than any delay."""
    monkeypatch.setattr(shared_pacing, "_FORGOTTEN_SECONDS", 0)
    with asyncio.Runner() as runner:
        pace = SharedPace(redis_server.url)
        runner.run(pace.claim(ADDRESS, DELAY))
        redis_server.client.hset("kaimu:pace:memory", "since", 0)
        yield lambda method, *arguments: runner.run(method(pace, *arguments))
        runner.run(pace.close())


def test_of_many_claims_at_once_only_one_wins(ask):
    async def rush(pace):
        return await asyncio.gather(*(pace.claim(ADDRESS, DELAY) for _ in range(20)))

    assert ask(rush).count(0) == 1
    assert ask(SharedPace.claim, "127.0.0.3", DELAY) == 0


def test_a_rest_that_one_node_was_asked_for_binds_them_all(ask):
    started = time.monotonic()
    assert ask(SharedPace.claim, ADDRESS, 1) == 0
    ask(SharedPace.release, ADDRESS, 3600)
    assert ask(SharedPace.claim, ADDRESS, 1) >= 3600 - (time.monotonic() - started)


@pytest.mark.parametrize("loss", ["flush", "restart from an old snapshot"])
def test_after_a_loss_of_memory_every_address_waits_a_full_delay(ask, redis_server, loss):
    snapshot = redis_server.client.dump("kaimu:pace:memory")
    if loss == "flush":
        redis_server.flush()
    else:
        redis_server.stop()
        assert ask(SharedPace.claim, ADDRESS, DELAY) > 0
        redis_server.start()
        redis_server.client.restore("kaimu:pace:memory", 0, snapshot)
    assert ask(SharedPace.claim, ADDRESS, DELAY) >= DELAY
