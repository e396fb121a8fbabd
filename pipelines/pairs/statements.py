"""Every statement of an address in a batch, and what the page says around each."""

import re
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from pipelines.names.sheet import Sheet
from pipelines.pairs.candidates import AddressedPage
from pipelines.pairs.occurrences import Columns
from pipelines.taiwan.address_roles import ADDRESS_ROLES, BRANCH_LABEL

ABSENT = 100_000
ROLE_WORDS = {role: re.compile(words) for role, words in ADDRESS_ROLES.items()}
WORD_AFTER, WORD_BEFORE = 1, 2
ROLE_BEFORE, ROLE_AFTER, BRANCH_BEFORE = 24, 16, 40


class Statements:
    """In order of offset. A door is one of a page's groups."""

    def __init__(self, sheet: Sheet, batch: Sequence[AddressedPage]) -> None:
        groups = [group for item in batch for group in item.groups]
        spans = sheet.placed([item.address_spans for item in batch])
        order = np.argsort(spans[:, 0], kind="stable")
        self.starts, self.ends = spans[order].T
        self.doors = np.arange(len(groups)).repeat([len(group.statements) for group in groups])[order]
        self.pages = np.arange(len(batch)).repeat([len(item.address_spans) for item in batch])
        self.bare = np.array([match.bare for group in groups for match in group.statements])[order]
        #: For each door, the places that its address names.
        self.localities = [
            "".join(filter(None, group.fullest.address[:4])).replace("臺", "台") for group in groups
        ]


def describe_statements(sheet: Sheet, batch: Sequence[AddressedPage], statements: Statements) -> Columns:
    starts, ends, pages, line_ends = statements.starts, statements.ends, statements.pages, sheet.line_ends
    order = np.arange(len(starts))
    earlier, later = order - pages.searchsorted(pages), pages.searchsorted(pages, "right") - 1 - order
    apart = starts[1:] - ends[:-1]
    leads = np.maximum(starts - BRANCH_BEFORE, np.take(sheet.offsets, pages))
    labels = map(BRANCH_LABEL.search, repeat(sheet.text), leads.tolist(), starts.tolist())
    branched = np.fromiter(map(bool, labels), np.bool_)
    opened, closed = np.sort(sheet.placed([item.page.furniture for item in batch]), axis=0).T
    return {
        "address_after_branch": branched,
        "address_branch_share": (np.bincount(pages, branched) / np.bincount(pages).clip(min=1))[pages],
        "address_doors": np.array([len(item.groups) for item in batch])[pages],
        "address_headings": np.array([len(item.page.headings) for item in batch])[pages],
        "address_repeats": np.bincount(statements.doors)[statements.doors],
        "address_earlier": earlier,
        "address_later": later,
        "address_since_last": np.where(earlier, np.append(0, apart), ABSENT),
        "address_until_next": np.where(later, np.append(apart, 0), ABSENT),
        "address_until_end": np.append(sheet.offsets[1:], len(sheet.text))[pages] - ends,
        "address_line_lead": starts - line_ends[line_ends.searchsorted(starts) - 1],
        "address_line_tail": line_ends[line_ends.searchsorted(ends)] - ends,
        "address_zone_before": sheet.zones[starts - 1],
        "address_zone_after": sheet.zones[ends],
        "address_kind_before": sheet.kinds[starts - 1],
        "address_kind_after": sheet.kinds[ends],
        "address_bare": statements.bare,
        "address_in_furniture": opened.searchsorted(starts, "right") > closed.searchsorted(starts, "right"),
        **_roles(sheet.text, statements),
    }


def _roles(text: str, statements: Statements) -> Columns:
    """For each role, whether a word for it stands before the address, only after it, or not at all."""
    # Words before the last 號 are about another address.
    before = [
        text[max(start - ROLE_BEFORE, 0) : start].rpartition("\n\n")[2].rpartition("號")[2]
        for start in statements.starts.tolist()
    ]
    after = [text[end : end + ROLE_AFTER].partition("\n")[0] for end in statements.ends.tolist()]
    passages = "\n".join(before + after)
    ends = np.cumsum([len(passage) + 1 for passage in before + after])
    columns: Columns = {}
    for role, words in ROLE_WORDS.items():
        said = np.zeros((2, len(before)), np.bool_)
        said.flat[ends.searchsorted([word.end() for word in words.finditer(passages)])] = True
        columns[f"address_{role}"] = np.where(said[0], WORD_BEFORE, said[1] * WORD_AFTER)
    return columns
