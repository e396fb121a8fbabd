"""Finds Taiwanese addresses in text, and parses address fields."""

import re
from functools import lru_cache
from pathlib import Path

from pipelines.addresses.doors import Storey, read_storey
from pipelines.addresses.grouping import AddressGroup, group_statements
from pipelines.addresses.index import AddressIndex
from pipelines.addresses.lookalikes import is_abroad, is_address, numbers_something_else
from pipelines.addresses.parser import AddressParser, Reading
from pipelines.addresses.records import Address, AddressMatch
from pipelines.addresses.spelling import ROAD_ENDINGS, fold, offset_before_squeezing, squeeze
from pipelines.errors import PageRefusedError
from pipelines.pages.code_points import NO_WIDTH
from pipelines.taiwan.numerals import CHINESE_NUMERALS

#: How much text is read on either side of a house number. This bound keeps the work linear.
BEFORE, AFTER = 64, 40
LONGEST_FIELD = 200
MOST_NUMBERS = 20_000

_NO_WIDTH = re.compile(f"[{''.join(map(chr, NO_WIDTH))}]")
_LAST_OF_NUMBER = f"[0-9０-９{CHINESE_NUMERALS}ㄧA-FOＯ]"
# Each begins with a literal, which `re` scans for far faster than for a class of characters.
_NUMBER_SIGN = re.compile(rf"號(?:(?<={_LAST_OF_NUMBER}號)|(?<={_LAST_OF_NUMBER}\s號))")
#: Only a labelled address may leave out its 號.
_UNSIGNED_NUMBER = re.compile(
    r"址 ?[:：][^\n號:：]{2,30}?[路街段巷弄] ?(?:No\. ?)?\d{1,4}(?:[-之]\d{1,3})?"
    r"(?= ?(?:[(（電營]|$|\n(?![\d號巷弄段之-])))"
)
#: Up to the last character that no address holds. What follows is short, and recurs from page to page.
_UP_TO_BREAK = re.compile(r"(?s).*[:：\t。!！【】「」『』《》\[\]←-⇿☀-➿\U0001f300-\U0001faff][ \n]*")
_NUMBER_FIRST = re.compile(r"(?:[0-9]{1,2}, ?)?(?:[Nn][Oo]\. ?)?([0-9]{1,4}(?:[-之][0-9]{1,3})?) ?號$")
_BRACKETS = re.compile(r"\([^()]*\)")
_PART_ENDING = re.compile("[縣市區鄉鎮村里路街道段巷弄]")
_TRAILING_NUMBER = re.compile(r"(?:No\.)?[0-9]{1,4}(?:[-之][0-9]{1,3})?$")


class AddressFinder:
    def __init__(self, models: Path | None = None) -> None:
        self.index = AddressIndex(models)
        self._parser = AddressParser(self.index)
        # A page tends to state its address more than once.
        self._read_up_to_number = lru_cache(maxsize=256)(self._reading_of)

    def find(self, text: str) -> list[AddressMatch]:
        """Each statement of an address with a house number, in order and never overlapping."""
        matches: list[AddressMatch] = []
        taken = 0
        signed = text.replace("号", "號")
        ends = [
            found.end() for pattern in (_NUMBER_SIGN, _UNSIGNED_NUMBER) for found in pattern.finditer(signed)
        ]
        if len(ends) > MOST_NUMBERS:
            raise PageRefusedError(f"more than {MOST_NUMBERS:,} house numbers")
        for end in sorted(ends):
            if end > taken and (match := self._match_at(text, max(end - BEFORE, taken), end)):
                matches.append(match)
                taken = match.end
        return matches

    def find_grouped(self, text: str) -> list[AddressGroup]:
        """Each distinct address on a page, whose first line is its title."""
        return group_statements(self.index, text, self.find(text))

    def parse(self, text: str) -> Address | None:
        """Parse a field that is known to hold an address. It needs no house number."""
        folded = fold(_NO_WIDTH.sub("", text[:LONGEST_FIELD]))
        found = self._read_numbered(folded)
        if found and found[0].street.area.has_district and found[0].street.area.has_county:
            return self._parser.assemble(*found)
        plain = _BRACKETS.sub("", folded)
        if plain != folded:
            found = self._read_numbered(plain) or found
        if found and found[0].street.area.start == 0:
            return self._parser.assemble(*found)
        leading = self._read_from_left(squeeze(plain))
        if not found:
            return self._parser.assemble(leading, Storey()) if leading else None
        reading, storey = found
        if leading and leading.street.area.has_district and not reading.street.area.has_county:
            # A market or a plot number stands between the district and the door.
            reading = reading._replace(street=reading.street._replace(area=leading.street.area))
        return self._parser.assemble(reading, storey)

    def _match_at(self, text: str, opening: int, end: int) -> AddressMatch | None:
        """The address whose house number ends at `end`, read no further left than `opening`."""
        after = fold(text[end : end + AFTER].partition("\n")[0])
        if after and numbers_something_else(after):
            return None
        lead = found[0] if (found := _UP_TO_BREAK.match(text, opening, end)) else ""
        opening += len(lead)
        reading, start, folded, squeezed = self._read_up_to_number(text[opening:end])
        if reading and is_address(reading, lead, squeezed, after):
            storey = read_storey(after)
            length = storey.length
        elif reordered := self._read_number_first(folded, after):
            reading, storey, start, length = reordered
        else:
            return None
        address = self._parser.assemble(reading, storey)
        start, end = opening + start, end + length
        return AddressMatch(start, end, text[start:end], address, not reading.street.area.is_named)

    def _reading_of(self, text: str) -> tuple[Reading | None, int, str, str]:
        """The numbered address that ends the text and where it starts; then the text folded, and squeezed."""
        folded = fold(text)
        squeezed = squeeze(folded).removesuffix("號") + "號"
        reading = self._parser.read(squeezed)
        if not reading or not reading.door.numbers:
            return None, 0, folded, squeezed
        return reading, offset_before_squeezing(folded, squeezed, reading.street.area.start), folded, squeezed

    def _read_number_first(self, before: str, after: str) -> tuple[Reading, Storey, int, int] | None:
        """The reading, its floor, where it starts in `before` and how much of `after` it takes."""
        number = _NUMBER_FIRST.search(before, max(len(before) - 20, 0))
        storey = read_storey(after)
        found = number and self._parser.read_number_first(f"{number[1]}號", after[storey.length :])
        return (found[0], storey, number.start(), storey.length + found[1]) if number and found else None

    def _read_numbered(self, folded: str) -> tuple[Reading, Storey] | None:
        for sign in _NUMBER_SIGN.finditer(folded):
            before, after = folded[: sign.end()], folded[sign.end() :]
            reading = self._read_at_home(squeeze(before))
            if reading and reading.door.numbers:
                return reading, read_storey(after)
            if found := self._read_number_first(before, after):
                return found[:2]
        return None

    def _read_at_home(self, squeezed: str) -> Reading | None:
        reading = self._parser.read(squeezed)
        return None if reading and is_abroad(reading, squeezed) else reading

    def _read_from_left(self, squeezed: str) -> Reading | None:
        """Read from the left for as long as each further part adds to the same address."""
        best, best_end = None, 0
        for part in _PART_ENDING.finditer(squeezed):
            reading = self._read_at_home(squeezed[: part.end()])
            if reading and _adds_to(best, reading):
                best, best_end = reading, part.end()
        if best and best.street.road and (number := _TRAILING_NUMBER.match(squeezed, best_end)):
            best = self._parser.read(f"{squeezed[: number.end()]}號") or best
        return best


def _adds_to(earlier: Reading | None, later: Reading) -> bool:
    street = later.street
    if street.road and not street.known and not street.road.endswith(ROAD_ENDINGS):
        return False
    if not earlier:
        return True
    same_road = earlier.street.road in (None, street.road) or not earlier.street.known
    return same_road and street.area.start <= earlier.street.area.start
