import asyncio
from typing import TypeVar

Result = TypeVar("Result")


def shield(work: asyncio.Future[Result]) -> asyncio.Future[Result]:
    """As `asyncio.shield`, but a failure that comes after its waiters have gone logs no traceback."""
    if not work.done():
        work.add_done_callback(lambda done: done.cancelled() or done.exception())
    return asyncio.shield(work)
