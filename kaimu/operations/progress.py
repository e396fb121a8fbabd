"""A line of progress on standard error."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

SECONDS_BETWEEN_LOG_LINES = 5

logger = logging.getLogger(__name__)


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Redrawn in place on a terminal; elsewhere, logged now and then."""
    console = Console(stderr=True)
    if console.is_terminal:
        with console.status("starting") as status:
            yield lambda line: status.update(Text(line))
        return
    last_line, next_time = "", 0.0

    def log(line: str) -> None:
        nonlocal last_line, next_time
        if line != last_line and time.monotonic() >= next_time:
            logger.info("%s", line)
            last_line, next_time = line, time.monotonic() + SECONDS_BETWEEN_LOG_LINES

    yield log
