"""Days are Taiwan's, wherever the machine stands."""

from datetime import date, datetime, time

from pipelines.pages.dates import TAIWAN


def taiwan_day(moment: datetime) -> date:
    return moment.astimezone(TAIWAN).date()


def today_in_taiwan() -> date:
    return datetime.now(TAIWAN).date()


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), TAIWAN)
