import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def rarer_garbage_collection() -> Iterator[None]:
    """At Python's usual rate, scanning the work in hand takes a third of a crawl and a seventh of mining."""
    usual = gc.get_threshold()
    gc.set_threshold(20_000, 20, 100)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
