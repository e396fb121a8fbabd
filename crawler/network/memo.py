import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from crawler.failures import PostponedError, TransientError
from crawler.shielding import shield

Answer = TypeVar("Answer")
_MOST_SITES = 1024


class Memo(Generic[Answer]):
    """Asks one question of a site at a time, and remembers the answer or the lasting failure for a while."""

    def __init__(self, ask: Callable[[str, bool], Coroutine[Any, Any, Answer]], seconds: float) -> None:
        self._ask = ask
        self._seconds = seconds
        self._answers: dict[tuple[str, bool], tuple[float, asyncio.Task[Answer]]] = {}

    async def get(self, site: str, trusted: bool) -> Answer:
        key = (site, trusted)
        expires, task = self._answers.get(key, (0, None))
        if task is None or (task.done() and (expires < time.monotonic() or _may_pass(task.exception()))):
            self._answers.pop(key, None)
            if len(self._answers) >= _MOST_SITES:
                del self._answers[next(iter(self._answers))]
            task = asyncio.create_task(self._ask(site, trusted))
            self._answers[key] = (time.monotonic() + self._seconds, task)
        return await shield(task)


def _may_pass(error: BaseException | None) -> bool:
    return isinstance(error, TransientError | PostponedError)
