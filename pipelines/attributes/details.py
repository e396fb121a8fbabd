"""Finds the phone numbers, opening hours and websites on a page, and gives each to its place."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from typing import TypeVar

from pipelines.attributes.hours import LONGEST_HOURS, read_hours
from pipelines.attributes.json_ld import stated_details
from pipelines.attributes.ownership import Ownership
from pipelines.attributes.phones import PHONE, read_phone
from pipelines.attributes.websites import read_website
from pipelines.records import PairedPage, Span
from pipelines.taiwan.hours_words import HOURS_CUES

#: How many characters before and after an address are searched for details that have no label.
_UNLABELLED_BEFORE, _UNLABELLED_AFTER = 40, 80
_HOURS_CUE = re.compile(
    rf"{HOURS_CUES}|\n(?=\d{{1,2}}[:：]\d\d ?[-~–～]|[週周]一|星期一)| (?<=\d{{4}} )(?=\d\d[:：]\d\d)"
)
_NOT_A_PHONE = re.compile(r"(?:傳真|(?i:fax|line)|統[一編]|編號|帳號|專線).{0,6}$")
_LABEL_OFFSET = attrgetter("start")

Detail = TypeVar("Detail")
#: Under the index of each pair that has one.
Values = dict[int, str]


class Details:
    """Each method answers with a value or None for each pair: from JSON-LD, a label, or the bare text."""

    def __init__(self, paired: PairedPage) -> None:
        self._page, self._pairs = paired.page, paired.pairs
        self._text = paired.page.text
        self._ownership = Ownership(paired)
        self._stated_phones, self._stated_hours, self._stated_websites = stated_details(paired)
        #: Under each kind of label, where each stands and the span of its value.
        self._labelled: defaultdict[str, dict[int, Span]] = defaultdict(dict)
        for kind, label, value in paired.page.fields:
            self._labelled[kind][label] = value

    def phones(self) -> list[str | None]:
        return self._first_of(self._stated_phones, self._labelled_phones, self._unlabelled_phones)

    def hours(self) -> list[str | None]:
        return self._first_of(self._stated_hours, self._labelled_hours, self._cued_hours)

    def websites(self) -> list[str | None]:
        return self._first_of(self._stated_websites, self._labelled_websites)

    def _first_of(self, found: Values, *sources: Callable[[], Values]) -> list[str | None]:
        """A source is asked only while some pair still lacks its value."""
        count = len(self._pairs)
        for source in sources:
            if len(found) < count:
                found = source() | found
        return list(map(found.get, range(count)))

    def _labelled_phones(self) -> Values:
        text, written = self._text, {}
        for label, (start, end) in self._labelled["phone"].items():
            if not text.endswith("傳真", 0, label):
                written[label] = text[start:end]
        for offset, url in self._page.links:
            if url.startswith("tel:"):
                written[offset] = url.removeprefix("tel:")
        return self._read(written, self._phone)

    def _unlabelled_phones(self) -> Values:
        written = {
            found.start(): found[0]
            for found in self._near_addresses(PHONE)
            if not _NOT_A_PHONE.search(self._text, found.start() - 10, found.start())
        }
        return self._read(written, self._phone)

    def _labelled_hours(self) -> Values:
        return self._read(self._labelled["hours"], self._hours)

    def _cued_hours(self) -> Values:
        labels = list(self._labelled["hours"])
        cued = {
            cue.start(): (cue.end(), cue.end())
            for cue in self._near_addresses(_HOURS_CUE)
            # A line inside hours that could not be read is only a part of them.
            if bisect_left(labels, cue.start() - LONGEST_HOURS) == bisect_left(labels, cue.end())
        }
        return self._read(cued, self._hours)

    def _labelled_websites(self) -> Values:
        found = {}
        for label, (start, end) in self._labelled["website"].items():
            if url := read_website(self._text[start:end], home_page_only=self._text[label] != "官"):
                found[label] = url
        return self._read(found, lambda url, _: url)

    def _read(self, details: dict[int, Detail], read: Callable[[Detail, int], str | None]) -> Values:
        """Read each pair's nearest detail. If that one says 無, a further one is not this place's either."""
        if not details:
            return {}
        nearest = self._ownership.nearest(details)
        return {pair: value for pair, offset in nearest.items() if (value := read(details[offset], pair))}

    def _phone(self, text: str, pair: int) -> str | None:
        return read_phone(text, self._pairs[pair].address.address.county)

    def _hours(self, first_line: Span, pair: int) -> str | None:
        """Hours may run over several lines, up to the next label of another kind."""
        start = first_line[0]
        fields, end = self._page.fields, start + LONGEST_HOURS
        following = bisect_left(fields, start, key=_LABEL_OFFSET)
        for kind, label, value in fields[following : following + 8]:
            if kind != "closed_days" or self._has_colon(label, value):
                end = min(end, label)
                break
        closed_days = self._closures.get(pair, "") if self._labelled["closed_days"] else ""
        return read_hours(self._text[start:end], closed_days)

    @cached_property
    def _closures(self) -> Values:
        written = {
            label: self._text[slice(*value)]
            for label, value in self._labelled["closed_days"].items()
            if self._has_colon(label, value)
        }
        return self._read(written, lambda days, _: days)

    def _has_colon(self, label: int, value: Span) -> bool:
        written = self._text[label : value[0]]
        return ":" in written or "：" in written

    def _near_addresses(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        near: list[re.Match[str]] = []
        for start, end, _ in self._ownership.statements:
            near += pattern.finditer(self._text, start - _UNLABELLED_BEFORE, start)
            # The search runs on a little, so as not to cut a number short.
            for found in pattern.finditer(self._text, end, end + _UNLABELLED_AFTER + 24):
                if found.start() <= end + _UNLABELLED_AFTER:
                    near.append(found)
        return near
