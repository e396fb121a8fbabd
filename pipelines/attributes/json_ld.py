"""Reads a place's details from its JSON-LD object."""

from typing import Any

from pipelines.attributes.hours import read_hours
from pipelines.attributes.phones import read_phone
from pipelines.attributes.websites import read_website
from pipelines.matching.names import fold
from pipelines.pages.json_ld_values import strings_in, values_in
from pipelines.records import Page

_MOST_VALUES = 21


def stated_phone(thing: dict[str, Any], county: str | None) -> str | None:
    return next(filter(None, (read_phone(text, county) for text in strings_in(thing.get("telephone")))), None)


def stated_website(thing: dict[str, Any], page: Page) -> str | None:
    """A directory may give its own home page for every place that it lists."""
    url = read_website("".join(strings_in(thing.get("url"))[:1]), home_page_only=True)
    if url and url.split("/")[2] in page.url[:100].lower():
        site = fold(page.site_name or page.title)
        return url if any(fold(name) in site for name in strings_in(thing.get("name"))) else None
    return url


def stated_hours(thing: dict[str, Any]) -> str | None:
    specified = values_in(thing.get("openingHoursSpecification"))[:_MOST_VALUES]
    rules = [_as_text(rule) for rule in specified if isinstance(rule, dict) and "validThrough" not in rule]
    return read_hours(";".join(rules or strings_in(thing.get("openingHours"))[:_MOST_VALUES]))


def _as_text(rule: dict[str, Any]) -> str:
    """By Google's convention 00:00-00:00 is closed all day, and 00:00-23:59 open all day."""
    days = [day.rpartition("/")[2] for day in strings_in(rule.get("dayOfWeek"))]
    span = f"{str(rule.get('opens'))[:5]}-{str(rule.get('closes'))[:5]}".replace("23:59", "24:00")
    named = ",".join("public holidays" if day == "PublicHolidays" else day[:2] for day in days)
    return f"{named} {'off' if span == '00:00-00:00' else span}"
