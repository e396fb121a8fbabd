"""Which places a reader wants, and the day from which their novelty is judged."""

import difflib
from collections.abc import Collection
from contextlib import suppress
from datetime import date, timedelta
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from pipelines.addresses.suggestions import county_hint
from pipelines.errors import KaimuError
from pipelines.pages.dates import parse_moment
from pipelines.taiwan.regions import county_named
from store.days import today_in_taiwan

STATUSES = ("opening_soon", "open", "closed", "moved")
NOVELTIES = ("newly_opened", "missing", "known")
WINDOW_DAYS = 90


def _read_day(given: object) -> date:
    """A year or a month stands for its first day."""
    text = str(given).strip()
    with suppress(ValueError):
        return date.fromisoformat(text if len(text) > len("2026-10") else f"{text}-01-01"[:10])
    if moment := parse_moment(text):
        return moment[0]
    raise ValueError(f"cannot read {given} as a day; write the year first, as in 2026-10-05")


Day = Annotated[date, Field(ge=date(1000, 1, 1)), BeforeValidator(_read_day)]


class PlaceFilter(BaseModel):
    """A place must meet every condition that is set. Days are Taiwan's."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    counties: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()
    novelty: tuple[str, ...] = ()
    #: Leave out the places that are in the base map.
    new: bool = False
    min_confidence: float | None = Field(None, ge=0, le=1)
    opened_since: Day | None = None
    found_since: Day | None = None
    changed_since: Day | None = None
    as_of: Day = Field(default_factory=today_in_taiwan)
    window_days: int = Field(WINDOW_DAYS, ge=0, le=36500)

    @classmethod
    def checked(cls, **values: Any) -> Self:
        """From what a user typed. Values that are None count as not given."""
        if unknown := values.keys() - cls.model_fields.keys():
            raise KaimuError(f"{min(unknown)} is not a filter; choose from {', '.join(cls.model_fields)}")
        try:
            return cls(**{name: value for name, value in values.items() if value is not None})
        except ValidationError as error:
            faults = (
                f"{str(fault['loc'][0]).replace('_', ' ')}: {fault['msg'].removeprefix('Value error, ')}"
                for fault in error.errors()
            )
            raise KaimuError("; ".join(faults)) from None

    @property
    def window_start(self) -> date:
        return self.as_of - timedelta(days=self.window_days)

    @field_validator("counties", "statuses", "novelty", mode="before")
    @classmethod
    def _split_at_commas(cls, given: Any) -> list[str]:
        try:
            joined = given if isinstance(given, str) else ",".join(given)
        except TypeError:
            raise ValueError("give a string, or a list of strings") from None
        return [word.strip() for word in joined.replace("，", ",").split(",") if word.strip()]

    @field_validator("counties")
    @classmethod
    def _spell_counties(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(_county, names))

    @field_validator("statuses", "novelty")
    @classmethod
    def _spell_words(cls, words: tuple[str, ...], field: ValidationInfo) -> tuple[str, ...]:
        valid = STATUSES if field.field_name == "statuses" else NOVELTIES
        return tuple(_one_of(word.lower().replace("-", "_"), valid) for word in words)


def _county(name: str) -> str:
    if county := county_named(name):
        return county
    raise ValueError(f"{name} is not a county or city; {county_hint(name)}")


def _one_of(word: str, valid: Collection[str]) -> str:
    if word in valid:
        return word
    close = difflib.get_close_matches(word, valid, 1)
    hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(valid)}"
    raise ValueError(f"there is no {word}; {hint}")
