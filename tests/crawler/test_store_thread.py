import asyncio
import gc
import threading
from contextlib import closing

from crawler.store_thread import StoreThread
from store.errors import StoreError


def test_a_write_that_fails_after_its_caller_was_cancelled_logs_nothing(sqlite_store, caplog):
    cancelled, tried = threading.Event(), threading.Event()

    def fail_late(_):
        cancelled.wait(60)
        tried.set()
        raise StoreError("the server has gone")

    async def cancel_a_write(thread):
        writing = asyncio.create_task(thread.write(fail_late))
        await asyncio.sleep(0)
        writing.cancel()
        await asyncio.wait([writing])
        cancelled.set()
        await thread.read(lambda _: None)

    with closing(StoreThread(sqlite_store)) as thread:
        asyncio.run(cancel_a_write(thread))
    gc.collect()
    assert tried.is_set() and "never retrieved" not in caplog.text


def test_a_long_write_holds_the_event_loop_up_for_a_moment_only(sqlite_store):
    started, loop_ran = threading.Event(), threading.Event()

    def wait_for_the_loop(_):
        started.set()
        return loop_ran.wait(60)

    async def write_slowly(thread):
        writing = asyncio.create_task(thread.write(wait_for_the_loop))
        await asyncio.to_thread(started.wait)
        loop_ran.set()
        return await writing

    with closing(StoreThread(sqlite_store)) as thread:
        assert asyncio.run(write_slowly(thread))
