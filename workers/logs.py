"""Logs on standard error, as text or JSON Lines, with every secret masked."""

import json
import logging
import re
from datetime import UTC, datetime
from urllib.parse import unquote

from pydantic import SecretStr

from workers.settings import Settings

MASK = "***"
_OUR_PACKAGES = ("kaimu", "workers", "crawler", "store", "pipelines")
_URL_PASSWORD = re.compile(r"(://[^\s/:@]*:)([^\s/]+)(?=@)")
_SECRET_PARAMETER = re.compile(r"(?i)([?&][\w-]{0,20}(?:password|token|secret|key)=)[^\s&'\"]+")


class Redactor:
    """Masks the configured secrets, and whatever looks like one in any URL."""

    def __init__(self, settings: Settings) -> None:
        secrets = set()
        for _, value in settings:
            if isinstance(value, SecretStr):
                secrets.add(value.get_secret_value())
            # Anchored on the last @, since a password typed without escapes may hold anything.
            elif isinstance(value, str) and (url := re.match(r"[\w+]+://[^:@/]*:(.+)@", value)):
                secrets |= {url[1], unquote(url[1])}
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, MASK)
        return _SECRET_PARAMETER.sub(rf"\1{MASK}", _URL_PASSWORD.sub(rf"\1{MASK}", text))


class TextFormatter(logging.Formatter):
    def __init__(self, redact: Redactor) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._redact = redact

    def format(self, record: logging.LogRecord) -> str:
        return self._redact(super().format(record))


class JsonFormatter(TextFormatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": self._redact(record.getMessage()),
        }
        if record.exc_info:
            entry["traceback"] = self._redact(self.formatException(record.exc_info))
        return json.dumps(entry, ensure_ascii=False)


def configure_logging(settings: Settings) -> None:
    """Libraries log a line for every request and task, so they are heard below `warning` only at `debug`."""
    handler = logging.StreamHandler()
    formatter = JsonFormatter if settings.log_format == "json" else TextFormatter
    handler.setFormatter(formatter(Redactor(settings)))
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    library_level = level if level == logging.DEBUG else max(level, logging.WARNING)
    logging.basicConfig(handlers=[handler], level=library_level, force=True)
    logging.captureWarnings(True)
    for package in _OUR_PACKAGES:
        logging.getLogger(package).setLevel(level)
