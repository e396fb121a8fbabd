"""Sets a process up for a command: its settings, its log, and how it ends."""

import logging
import signal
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
    former_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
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
    finally:
        signal.signal(signal.SIGTERM, former_handler)
