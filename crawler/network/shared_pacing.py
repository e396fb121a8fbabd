"""One pace for each IP address across all nodes, kept in Redis.

Redis holds, for each address, the latest time at which a request can have arrived there. While Redis is down
no turn is granted. When it comes back empty, or from an old snapshot, every address waits one full delay.
"""

import logging
from contextlib import suppress

from crawler.failures import LONGEST_WAIT
from store.quota import ARRIVAL

logger = logging.getLogger(__name__)

_KEY = "kaimu:pace:"
#: How long after Redis loses its memory a request that it had granted is taken to have arrived.
_FORGOTTEN_SECONDS = 1.0
_OUTAGE_POLL_SECONDS = 0.5

# Redis's own clock is the only one used, so the nodes' clocks need not agree.
_NOW = """
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local last = tonumber(redis.call('GET', KEYS[1]) or 0)
"""
_CLAIM = f"""{_NOW}
local delay, arrival, forgotten, keep = unpack(ARGV)
local process = string.match(redis.call('INFO', 'server'), 'run_id:(%x+)')
if redis.call('HGET', KEYS[2], 'process') ~= process then
    redis.call('HSET', KEYS[2], 'process', process, 'since', now)
end
local remembered_from = redis.call('HGET', KEYS[2], 'since') + forgotten
local wait = math.max(last, remembered_from) + delay - now
if wait >= 0 then
    return {{wait + 1, 0}}
end
redis.call('SET', KEYS[1], now + arrival, 'PX', keep)
return {{0, now + arrival}}
"""
_RELEASE = f"""{_NOW}
local claimed, rest, keep = unpack(ARGV)
if last == tonumber(claimed) then
    last = 0
end
redis.call('SET', KEYS[1], math.max(last, now + rest), 'PX', keep)
"""


def _milliseconds(seconds: float) -> int:
    return round(seconds * 1000)


class SharedPace:
    #: The most by which a wait can exceed the delay without the server having asked for a rest.
    SLACK_SECONDS = ARRIVAL.total_seconds() + 1

    def __init__(self, redis_url: str) -> None:
        # Imported here because embedded runs have no use for it, and it is slow to load.
        from redis import RedisError
        from redis.asyncio import Redis

        self._errors = (RedisError, OSError)
        self._redis = Redis.from_url(redis_url, socket_timeout=2, socket_connect_timeout=2)
        self._claim = self._redis.register_script(_CLAIM)
        self._release = self._redis.register_script(_RELEASE)
        self._claims: dict[str, int] = {}
        self._is_down = False

    async def claim(self, address: str, delay: float) -> float:
        """Take the address's turn and return 0, or return the seconds to wait before asking again."""
        times = (delay, ARRIVAL.total_seconds(), _FORGOTTEN_SECONDS, 2 * LONGEST_WAIT)
        try:
            wait, claimed = await self._claim([_KEY + address, _KEY + "memory"], map(_milliseconds, times))
        except self._errors as error:
            if not self._is_down:
                logger.warning("Fetching waits until Redis answers: %s", error)
            self._is_down = True
            return _OUTAGE_POLL_SECONDS
        self._is_down = False
        self._claims[address] = claimed
        return int(wait) / 1000

    async def release(self, address: str, rest: float) -> None:
        """Start the delay now, or after a rest. If this fails, it starts from the latest arrival."""
        times = [self._claims.pop(address), _milliseconds(rest), _milliseconds(2 * LONGEST_WAIT)]
        with suppress(*self._errors):
            await self._release([_KEY + address], times)

    async def close(self) -> None:
        await self._redis.aclose()
