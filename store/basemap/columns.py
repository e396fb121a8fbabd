"""Works out which of a file's columns holds what."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from pipelines.errors import KaimuError
from pipelines.taiwan.headers import HEADER_ENDINGS, HEADERS, NO_VALUE
from store.schema.base import storable

#: Ways to meet one need: each is a set of fields that must all have a column.
Need = tuple[set[str], ...]
NAME: Need = ({"name"},)
ADDRESS: Need = ({"address"}, {"street", "number"})
POSITION: Need = ({"lat", "lon"}, {"point"})

_HEADERS = {field: headers.split() for field, headers in HEADERS.items()}
_KNOWN = {header for headers in _HEADERS.values() for header in headers}
# Ids or coordinates from two columns would not be of one kind.
_ONE_COLUMN = ("id", "lat", "lon")
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_NOT_WORD = re.compile(r"[\W_]+")
_LATIN = re.compile("[a-z0-9]+")
_LONGEST_HEADER = 80


class Record(NamedTuple):
    #: Where the user can find the row, such as `line 12`.
    where: str
    fields: dict[str, str]
    #: Why the row cannot be read.
    fault: str | None = None


@dataclass(frozen=True, slots=True)
class Layout:
    headers: tuple[str, ...]
    #: Each field's columns, of which the first with a value counts.
    indexes: dict[str, list[int]]
    #: Why a table with these headers cannot be imported.
    fault: str | None

    def pick(self, values: Sequence[object]) -> dict[str, str]:
        fields: dict[str, str] = {}
        for field, indexes in self.indexes.items():
            for index in indexes:
                if index < len(values) and (text := _as_text(values[index])):
                    if field != "aliases":
                        fields[field] = text
                        break
                    fields[field] = f"{fields.get(field, '')};{text}"
        return fields


class Columns:
    """Recognises the headers of one file, which in GeoJSON differ from feature to feature."""

    def __init__(self, needs: Sequence[Need], named: Mapping[str, str]) -> None:
        if unknown := named.keys() - _HEADERS.keys():
            raise KaimuError(f"{unknown.pop()} is not a field; choose from {', '.join(_HEADERS)}")
        self._needs, self.named = needs, named
        self.layout = lru_cache(maxsize=4096)(self._lay_out)
        #: The headers that each field was read from, for the user to check.
        self.used: dict[str, dict[str, None]] = {}

    def _lay_out(self, headers: tuple[str, ...]) -> Layout:
        named = {field: _named_column(headers, header) for field, header in self.named.items()}
        taken = {index for indexes in named.values() for index in indexes}
        # Shortest first, so that 名稱 comes before 名稱(英文).
        by_length = sorted(enumerate(headers), key=lambda column: len(column[1]))
        plain = {index: _plain(header) for index, header in by_length if index not in taken}
        exact = _recognise(plain) | named
        guessed = {field: _columns_by_ending(plain, field) for field in HEADER_ENDINGS if field not in exact}
        indexes = exact | {field: found for field, found in guessed.items() if len(found) == 1}
        indexes = {field: found for field, found in indexes.items() if found}
        fault = self._fault(headers, indexes, guessed)
        if not fault:
            for field, found in indexes.items():
                self.used.setdefault(field, {}).update(dict.fromkeys(headers[index] for index in found))
        return Layout(headers, indexes, fault)

    def _fault(
        self, headers: tuple[str, ...], indexes: dict[str, list[int]], guessed: dict[str, list[int]]
    ) -> str | None:
        among = quoted([header for header in headers if header])
        for field, header in self.named.items():
            if field not in indexes:
                return f"there is no column {header!r} among {among}"
        for need in self._needs:
            if not any(fields <= indexes.keys() for fields in need):
                field = min(need[0] - indexes.keys())
                if rivals := [headers[index] for index in guessed.get(field, [])]:
                    return f"the {field} could be any of {quoted(rivals)}; say which with --{field}-column"
                return f"no {field} column is recognised among {among}; name it with --{field}-column"
        return None


def quoted(texts: Sequence[str]) -> str:
    """A file's own text, cut short and made safe for a terminal."""
    return ", ".join(repr(text[:60]) for text in texts[:30]) or "nothing"


def _fold(header: str) -> str:
    return unicodedata.normalize("NFKC", header[:_LONGEST_HEADER]).casefold()


def _plain(header: str) -> str:
    plain = _NOT_WORD.sub("", _REMARK.sub("", _fold(header)))
    # A header in two languages, such as `店名 Name`.
    chinese = _LATIN.sub("", plain)
    return chinese if chinese in _KNOWN and "".join(_LATIN.findall(plain)) in _HEADERS else plain


def _named_column(headers: Sequence[str], wanted: str) -> list[int]:
    return [index for index, header in enumerate(headers) if _fold(header).strip() == _fold(wanted).strip()][
        :1
    ]


def _recognise(plain: dict[int, str]) -> dict[str, list[int]]:
    known = [(index, header) for index, header in plain.items() if header in _KNOWN]
    found = {
        field: [index for wanted in headers for index, header in known if header == wanted]
        for field, headers in _HEADERS.items()
    }
    found["aliases"] += [index for index in found["name"][1:] if plain[index] == plain[found["name"][0]]]
    return {
        field: indexes[:1] if field in _ONE_COLUMN else indexes for field, indexes in found.items() if indexes
    }


def _columns_by_ending(plain: dict[int, str], field: str) -> list[int]:
    endings = HEADER_ENDINGS[field]
    return [index for index, header in plain.items() if header.endswith(endings) and header not in _KNOWN]


def _as_text(value: object) -> str:
    if value is None:
        return ""
    text = " ".join(unicodedata.normalize("NFC", str(value)).replace("\0", " ").split())
    # Spreadsheets and data frames hold the id 12 as 12.0.
    if text.endswith(".0") and text[:-2].isdigit():
        return text[:-2]
    return "" if text in NO_VALUE else storable(text)
