"""Sets a process up for a command: its settings, its log, and how it ends."""

import _thread
import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from pipelines.errors import KaimuError
from workers.logs import Redactor, configure_logging
from workers.settings import Settings, load_settings

INTERRUPTED = 128 + signal.SIGINT

logger = logging.getLogger(__name__)


@contextmanager
def operating(
    store: str | None, broker: str | None = None, stopped_status: int = INTERRUPTED
) -> Iterator[Settings]:
    """SIGTERM acts as Ctrl-C does, and no error leaves without its secrets masked."""
    settings = load_settings(store=store, broker=broker)
    configure_logging(settings)
    try:
        with _interruptible():
            yield settings
    except KeyboardInterrupt:
        logger.info("stopped; nothing is lost, and the same command carries on from here")
        raise typer.Exit(stopped_status) from None
    except typer.Exit:
        raise
    except Exception as error:
        is_expected = isinstance(error, KaimuError | OSError)
        if is_expected and settings.log_format == "text":
            raise KaimuError(Redactor(settings)(str(error))) from None
        logger.error("%s", error, exc_info=not is_expected)
        raise typer.Exit(1) from None


@contextmanager
def _interruptible() -> Iterator[None]:
    """Raises KeyboardInterrupt until it takes effect: Python drops one that lands in a finaliser."""
    left = threading.Event()

    def remind() -> None:
        if not left.wait(1):
            _thread.interrupt_main()

    def interrupt(*_: object) -> None:
        threading.Thread(target=remind, daemon=True).start()
        if not isinstance(sys.exception(), KeyboardInterrupt):
            raise KeyboardInterrupt

    former = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        left.set()
        for number, handler in former.items():
            signal.signal(number, handler)
