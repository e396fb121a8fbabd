"""Reads a place's details from its JSON-LD object."""

from bisect import bisect_right
from typing import Any

from pipelines.attributes.hours import read_hours
from pipelines.attributes.phones import read_phone
from pipelines.attributes.websites import read_website
from pipelines.matching.names import fold
from pipelines.pages.json_ld_values import strings_in, values_in
from pipelines.records import Page, Pair, PairedPage

_MOST_VALUES = 21


def stated_details(paired: PairedPage) -> tuple[dict[int, str], dict[int, str], dict[int, str]]:
    """The phone numbers, opening hours and websites, each under the index of its pair."""
    phones, hours, websites = {}, {}, {}
    for index, pair in enumerate(paired.pairs if paired.page.json_ld else ()):
        if thing := _thing_of(paired.page, pair):
            if phone := _phone(thing, pair.address.address.county):
                phones[index] = phone
            if opening_hours := _hours(thing):
                hours[index] = opening_hours
            if website := _website(thing, paired.page):
                websites[index] = website
    return phones, hours, websites


def _thing_of(page: Page, pair: Pair) -> dict[str, Any] | None:
    for statement in pair.statements:
        index = bisect_right(page.json_ld, statement.start, key=lambda entry: entry[0][0]) - 1
        if index >= 0 and statement.end <= page.json_ld[index][0][1]:
            return page.json_ld[index][1]
    return None


def _phone(thing: dict[str, Any], county: str | None) -> str | None:
    for text in strings_in(thing.get("telephone")):
        if phone := read_phone(text, county):
            return phone
    return None


def _website(thing: dict[str, Any], page: Page) -> str | None:
    """A directory may give its own home page for every place that it lists."""
    urls = strings_in(thing.get("url"))
    url = read_website(urls[0], home_page_only=True) if urls else None
    if url and url.split("/")[2] in page.url[:100].lower():
        site = fold(page.site_name or page.title)
        return url if any(fold(name) in site for name in strings_in(thing.get("name"))) else None
    return url


def _hours(thing: dict[str, Any]) -> str | None:
    if "openingHoursSpecification" not in thing and "openingHours" not in thing:
        return None
    specified = values_in(thing.get("openingHoursSpecification"))[:_MOST_VALUES]
    rules = [_as_text(rule) for rule in specified if isinstance(rule, dict) and "validThrough" not in rule]
    return read_hours(";".join(rules or strings_in(thing.get("openingHours"))[:_MOST_VALUES]))


def _as_text(rule: dict[str, Any]) -> str:
    """By Google's convention 00:00-00:00 is closed all day, and 00:00-23:59 open all day."""
    days = [day.rpartition("/")[2] for day in strings_in(rule.get("dayOfWeek"))]
    span = f"{str(rule.get('opens'))[:5]}-{str(rule.get('closes'))[:5]}".replace("23:59", "24:00")
    named = ",".join("public holidays" if day == "PublicHolidays" else day[:2] for day in days)
    return f"{named} {'off' if span == '00:00-00:00' else span}"
