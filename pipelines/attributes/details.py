"""Finds the phone numbers, opening hours and websites in a page's text, and gives each to its place."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator

from pipelines.attributes.hours import LONGEST_HOURS, read_hours
from pipelines.attributes.ownership import Ownership
from pipelines.attributes.phones import PHONE, read_phone
from pipelines.attributes.websites import read_website
from pipelines.records import LabelledField, PairedPage
from pipelines.taiwan.hours_words import HOURS_CUES

#: How many characters before and after an address are searched for details that have no label.
_UNLABELLED_BEFORE, _UNLABELLED_AFTER = 40, 80
_HOURS_CUE = re.compile(
    rf"{HOURS_CUES}|\n(?=\d{{1,2}}[:：]\d\d ?[-~–～]|[週周]一|星期一)| (?<=\d{{4}} )(?=\d\d[:：]\d\d)"
)
_NOT_A_PHONE = re.compile(r"(?:傳真|(?i:fax|line)|統[一編]|編號|帳號|專線).{0,6}$")


class Details:
    """Each method answers with a value for the index of each pair that has one."""

    def __init__(self, paired: PairedPage) -> None:
        self._page, self._pairs = paired.page, paired.pairs
        self._text = paired.page.text
        self._ownership = Ownership(paired)

    def phones(self) -> dict[int, str]:
        written = {
            field.start: self._text[slice(*field.value)]
            for field in self._fields("phone")
            if not self._text.endswith("傳真", 0, field.start)
        }
        written |= {offset: url[4:] for offset, url in self._page.links if url.startswith("tel:")}
        labelled = self._read(written, self._phone)
        if len(labelled) == len(self._pairs):
            return labelled
        unlabelled = {
            found.start(): found[0]
            for found in self._near_addresses(PHONE)
            if not _NOT_A_PHONE.search(self._text, max(found.start() - 10, 0), found.start())
        }
        return self._read(unlabelled, self._phone) | labelled

    def hours(self) -> dict[int, str]:
        closures = {field.start: field for field in self._fields("closed_days") if self._has_colon(field)}
        closures_of = self._ownership.share_out(list(closures)) if closures else {}

        def read(text: str, pair: int) -> str | None:
            closed = [self._text[slice(*closures[offset].value)] for offset in closures_of.get(pair, ())]
            return read_hours(text, closed[0]) if closed else read_hours(text)

        labelled = self._read(
            {field.start: self._hours_from(field.value[0]) for field in self._fields("hours")}, read
        )
        if len(labelled) == len(self._pairs):
            return labelled
        labels = [field.start for field in self._fields("hours")]
        cued = {
            cue.start(): self._hours_from(cue.end())
            for cue in self._near_addresses(_HOURS_CUE)
            # A line inside hours that could not be read is only a part of them.
            if bisect_left(labels, cue.start() - LONGEST_HOURS) == bisect_left(labels, cue.end())
        }
        return self._read(cued, read) | labelled

    def websites(self) -> dict[int, str]:
        found = {
            field.start: url
            for field in self._fields("website")
            if (
                url := read_website(
                    self._text[slice(*field.value)], home_page_only=self._text[field.start] != "官"
                )
            )
        }
        return self._read(found, lambda url, _: url)

    def _phone(self, text: str, pair: int) -> str | None:
        return read_phone(text, self._pairs[pair].address.address.county)

    def _read(self, written: dict[int, str], read: Callable[[str, int], str | None]) -> dict[int, str]:
        """Read each pair's nearest detail. If that one says 無, a further one is not this place's either."""
        owned = self._ownership.share_out(list(written)) if written else {}
        return {pair: value for pair, offsets in owned.items() if (value := read(written[offsets[0]], pair))}

    def _fields(self, kind: str) -> list[LabelledField]:
        return [field for field in self._page.fields if field.kind == kind]

    def _has_colon(self, field: LabelledField) -> bool:
        label = self._text[field.start : field.value[0]]
        return ":" in label or "：" in label

    def _hours_from(self, start: int) -> str:
        """Hours may run over several lines, up to the next label of another kind."""
        fields, end = self._page.fields, start + LONGEST_HOURS
        following = bisect_left(fields, start, key=lambda field: field.start)
        for field in fields[following : following + 8]:
            if field.kind != "closed_days" or self._has_colon(field):
                return self._text[start : min(end, field.start)]
        return self._text[start:end]

    def _near_addresses(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        for start, end, _ in self._ownership.statements:
            yield from pattern.finditer(self._text, max(start - _UNLABELLED_BEFORE, 0), start)
            # The search runs on a little, so as not to cut a number short.
            beyond = pattern.finditer(self._text, end, end + _UNLABELLED_AFTER + 24)
            yield from (found for found in beyond if found.start() <= end + _UNLABELLED_AFTER)
