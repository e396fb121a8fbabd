"""The console's languages. English is written in place, and a catalogue translates it."""

import re
import tomllib
from datetime import datetime
from pathlib import Path
from typing import Any

from fastapi import Request

from store.database import utc_now

COOKIE = "kaimu-language"
#: Longer messages stay in English, which bounds the time that matching them can take.
LONGEST_MESSAGE = 600
_SPANS = ((2 * 86400, 86400, "{count} days"), (7200, 3600, "{count} h"), (120, 60, "{count} min"))


class Language:
    def __init__(self, code: str, name: str, catalogue: dict[str, Any]) -> None:
        self.code, self.name = code, name
        self.interface: dict[str, str] = catalogue.get("interface", {})
        self.terms: dict[str, str] = catalogue.get("terms", {})
        self._messages: list[tuple[re.Pattern[str], str]] = [
            (re.compile("(.+?)".join(map(re.escape, english.split("{}"))), re.DOTALL), translated)
            for english, translated in catalogue.get("messages", {}).items()
        ]

    def text(self, english: str, /, **values: object) -> str:
        """The console's own words. English may give `singular|plural`, which `count` chooses between."""
        forms = self.interface.get(english, english).split("|")
        shown = {name: f"{value:,}" if isinstance(value, int) else value for name, value in values.items()}
        return forms[0 if values.get("count") == 1 else -1].format(**shown)

    def term(self, stored: str) -> str:
        """A stored value, such as `opening_soon`."""
        return self.terms.get(stored, stored.replace("_", " "))

    def message(self, english: str) -> str:
        """A finished sentence from the store or the workers. One that is not known stays as it is."""
        if english in self.terms or len(english) > LONGEST_MESSAGE:
            return self.terms.get(english, english)
        for pattern, translated in self._messages:
            if found := pattern.fullmatch(english):
                return translated.format(*map(self.message, found.groups()))
        return english

    def duration(self, seconds: float) -> str:
        for least, unit, words in _SPANS:
            if seconds >= least:
                return self.text(words, count=round(seconds / unit))
        return self.text("{count} s", count=max(round(seconds), 0))

    def since(self, moment: datetime) -> str:
        return self.duration((utc_now() - moment).total_seconds())


ENGLISH = Language("en", "English", {"terms": {"missing": "not in your map", "known": "in your map"}})
CHINESE = Language(
    "zh-Hant", "中文", tomllib.loads(Path(__file__).with_name("zh-Hant.toml").read_text(encoding="utf-8"))
)
LANGUAGES = {"en": ENGLISH, "zh": CHINESE}


def language_of(request: Request) -> Language:
    """By `?lang=`, then the last such choice, then the browser's list, which comes in order of preference."""
    accepted = request.headers.get("accept-language", "").split(",")
    tags = [request.query_params.get("lang", ""), request.cookies.get(COOKIE, ""), *accepted]
    primaries = (re.split("[-;_]", tag.strip().lower())[0] for tag in tags)
    return next((LANGUAGES[primary] for primary in primaries if primary in LANGUAGES), ENGLISH)
