"""Why a request brought nothing. Each class says what to do next."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from email.utils import parsedate_to_datetime

from store.database import utc_now
from store.errors import StoreError

logger = logging.getLogger(__name__)

#: Whatever a site asks, it is tried again after this many seconds.
LONGEST_WAIT = 7 * 24 * 3600.0
TRIES_A_RUN = 3
_TRANSIENT_STATUSES = {408, 425, 429}


class FetchError(Exception):
    """Give up on the URL. `reason` is one of a few phrases that reports count by; `detail` may vary."""

    def __init__(self, reason: str, detail: str = "", *, wait: float = 0, site: str | None = None) -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.reason = reason
        #: The seconds for which the server wants no request.
        self.wait = wait
        #: The site that wants it, which after a redirect is not the one that was asked.
        self.site = site


class TransientError(FetchError):
    """Try again after a back-off."""


class UnavailableError(FetchError):
    """Try again in the next run."""


class PostponedError(FetchError):
    """Nothing was sent, because the site needs a rest first. Try again after `wait`."""


class ForbiddenError(FetchError):
    """Nothing was sent, because the guard or robots.txt forbids it."""


@contextmanager
def blamed_on(url: str) -> Iterator[None]:
    """One answer that trips a library must not stop every run that meets it."""
    try:
        yield
    except (FetchError, StoreError):
        raise
    except Exception as error:
        logger.exception("Could not fetch %s", url)
        raise FetchError("unexpected error", type(error).__name__) from error


def back_off(first_delay: float, failures: int) -> float:
    return min(first_delay * 4.0 ** min(failures - 1, 10), LONGEST_WAIT)


def status_error(status: int, wait: float = 0, detail: str = "") -> FetchError:
    kind = TransientError if status >= 500 or status in _TRANSIENT_STATUSES else FetchError
    return kind(f"HTTP {status}", detail, wait=wait)


def read_retry_after(header: str) -> float:
    """The seconds that a Retry-After header asks for, as a number or a date; 0 if it is neither."""
    try:
        seconds = float(header)
    except ValueError:
        try:
            until: datetime = parsedate_to_datetime(header)
            seconds = (until - utc_now()).total_seconds()
        except (ValueError, TypeError, OverflowError):
            return 0
    return min(seconds, LONGEST_WAIT) if seconds > 0 else 0
