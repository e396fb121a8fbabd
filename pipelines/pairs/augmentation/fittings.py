"""Real details from unlabelled pages, so that composed ones are as untidy as the web's."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from pipelines.records import Page

REMARK = re.compile(r"號(?:\d[樓F])?( ?[(（][^號]{2,24}|[前旁對].{0,6})$")
STREET = re.compile(r"\w+[路街]")
LONGEST_VALUE, LONGEST_NAME = 60, 24
FEWEST_MENTIONS = 3


@dataclass(slots=True)
class Fittings:
    hours: list[str] = field(default_factory=list)
    #: Whole lines, such as prices and closing days.
    extras: list[str] = field(default_factory=list)
    #: What follows an address: (捷運站旁).
    remarks: list[str] = field(default_factory=list)
    #: Addresses with no house number, which give no place but do part one entry from the next.
    junctions: list[str] = field(default_factory=list)
    #: Name fields that their page keeps repeating.
    names: list[str] = field(default_factory=list)


def fittings_in(pages: Iterable[Page]) -> Fittings:
    found = Fittings()
    for page in pages:
        for kind, label_start, (start, end) in page.fields:
            value = page.text[start:end].strip()
            own_line = page.text[label_start - 1] == page.text[end : end + 1] == "\n"
            if not own_line or not 1 < len(value) <= LONGEST_VALUE:
                continue
            if kind == "hours":
                found.hours.append(value)
            elif kind in ("other", "closed_days"):
                found.extras.append(page.text[label_start:end])
            elif kind == "address" and (remark := REMARK.search(value)):
                found.remarks.append(remark[1])
            elif kind == "address" and "號" not in value and STREET.match(value):
                found.junctions.append(value)
            elif kind == "name" and len(value) <= LONGEST_NAME and page.text.count(value) >= FEWEST_MENTIONS:
                found.names.append(value)
    return found
