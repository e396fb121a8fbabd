"""The query parameters that choose places, for the page, its downloads and the API alike."""

from typing import Any

from pydantic import BaseModel, Field, model_validator

from store.browsing import Area, Selection
from store.exports.filters import NOVELTIES, STATUSES, PlaceFilter

_DAY = "A day in Taiwan, year first: 2026-10-05."


class Choices(BaseModel):
    q: str = Field("", max_length=200, description="Part of a name or alias, a road and number, or an id.")
    county: list[str] = Field([], description="Such as 臺北市, 台北 or TW-TPE. Repeat it, or use commas.")
    status: list[str] = Field([], description=f"Any of {', '.join(STATUSES)}.")
    novelty: list[str] = Field([], description=f"Any of {', '.join(NOVELTIES)}.")
    new: bool = Field(False, description="Leave out the places that are in the base map.")
    min_confidence: float | None = Field(None, description="From 0 to 1.")
    opened_since: str | None = Field(None, description=_DAY)
    found_since: str | None = Field(None, description=_DAY)
    after: str | None = Field(None, description="Where the page before ended: take it from `next`.")

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A form sends the fields that were left empty too."""
        return {name: value for name, value in given.items() if value not in ("", [""])}

    def selection(self, area: Area | None) -> Selection:
        wanted = PlaceFilter.checked(
            counties=self.county,
            statuses=self.status,
            **self.model_dump(include={"novelty", "new", "min_confidence", "opened_since", "found_since"}),
        )
        return Selection(wanted, self.q.strip(), area)
