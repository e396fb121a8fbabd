"""One row of features for each statement of an address and each name that might be its own."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelines.learning.chain import Integers
from pipelines.names.lexicon import Lexicon
from pipelines.names.sheet import Sheet, Zone
from pipelines.names.tagger import NameSpans
from pipelines.pairs.candidates import AddressedPage, Letters, gather
from pipelines.pairs.occurrences import Columns, Occurrences, describe_candidates, permille
from pipelines.taiwan.address_roles import ADDRESS_ROLES, BRANCH_LABEL

NEARBY = np.arange(-14, 5)  # Occurrences, counted from the first one after the address.
LEADING = 6  # So many of a page's strongest candidates are tried with all of its addresses.
ABSENT = 100_000
ROLE = re.compile("|".join(ADDRESS_ROLES.values()))
ROLE_PATTERNS = [re.compile(words) for words in ADDRESS_ROLES.values()]
WORD_BEFORE = 2
ROLE_BEFORE, ROLE_AFTER, BRANCH_BEFORE = 24, 16, 40


class Statements:
    """Every statement of an address in a batch, in order of offset. A door is one of a page's groups."""

    def __init__(self, sheet: Sheet, batch: Sequence[AddressedPage]) -> None:
        found, door = [], 0
        #: For each door, the places that its address names.
        self.localities: list[str] = []
        for page, (item, offset) in enumerate(zip(batch, sheet.offsets, strict=True)):
            for group in item.groups:
                found += [
                    (offset + at.start, offset + at.end, page, door, at.bare) for at in group.statements
                ]
                self.localities.append("".join(filter(None, group.fullest.address[:4])).replace("臺", "台"))
                door += 1
        self.starts, self.ends, self.pages, self.doors, self.bare = np.array(sorted(found), np.int32).T


class PairTable:
    """Rows are in order of statement. `features` has a column for each of `column_names`."""

    def __init__(self, sheet: Sheet, batch: Sequence[AddressedPage], tagged: NameSpans, lexicon: Lexicon):
        self.sheet, self.batch, self.letters = sheet, batch, Letters(sheet)
        self.statements = Statements(sheet, batch)
        self.candidates = gather(sheet, self.letters, batch, tagged)
        self.occurrences = Occurrences(sheet, self.letters, self.candidates, tagged)
        of_name = describe_candidates(sheet, self.letters, batch, self.candidates, self.occurrences, lexicon)
        of_name |= self._standing(of_name)
        self.statement_rows, self.candidate_rows = self._choose_rows(of_name["strength_rank"])
        columns = {name: values[self.candidate_rows] for name, values in of_name.items()}
        columns |= {name: values[self.statement_rows] for name, values in self._describe_statements().items()}
        columns |= self._describe_gaps(tagged)
        self.column_names = sorted(columns)
        by_column = np.array([columns[name] for name in self.column_names], np.float32)
        self.features = np.ascontiguousarray(by_column.T)

    def column(self, name: str) -> NDArray[np.float32]:
        return self.features[:, self.column_names.index(name)]

    def _standing(self, of_name: Columns) -> Columns:
        """How each candidate compares with the others on its page."""
        pages = self.candidates.pages
        page_first = pages.searchsorted(pages)
        strength = of_name["total_exact"] + of_name["most_exact"] * of_name["in_title"].clip(max=1)
        rank = np.empty(len(pages), np.int32)
        rank[np.lexsort((-strength, pages))] = np.arange(len(pages)) - page_first
        columns: Columns = {"strength_rank": rank}
        for name, values in {
            "strength": strength,
            "repeats": of_name["count"] * of_name["most_exact"],
            "title": of_name["title_chance"].clip(min=0),
        }.items():
            best = best_of_group(values, pages)
            columns[f"share_of_best_{name}"], columns[f"best_{name}"] = values / best.clip(min=1), best
        return columns

    def _choose_rows(self, rank: NDArray[Any]) -> tuple[Integers, Integers]:
        pages, statements, seen = self.candidates.pages, self.statements, self.occurrences
        if not len(pages):
            return pages, pages
        in_order = np.argsort(seen.starts, kind="stable")
        around = seen.starts[in_order].searchsorted(statements.starts)[:, None] + NEARBY
        leaders = np.full((len(self.batch), LEADING), -1)
        leading = np.flatnonzero(rank < LEADING)
        leaders[pages[leading], rank[leading]] = leading
        tried = np.hstack([seen.owners[in_order].take(around, mode="clip"), leaders[statements.pages]])
        statement, slot = np.nonzero((tried >= 0) & (pages[tried] == statements.pages[:, None]))
        statement_rows, candidate_rows = np.divmod(
            np.unique(statement * len(pages) + tried[statement, slot]), len(pages)
        )
        return statement_rows.astype(np.int32), candidate_rows.astype(np.int32)

    def _describe_statements(self) -> Columns:
        sheet, statements = self.sheet, self.statements
        starts, ends, pages = statements.starts, statements.ends, statements.pages
        line_ends = self.occurrences.line_ends
        line = line_ends.searchsorted(starts)
        order = np.arange(len(starts))
        earlier, later = order - pages.searchsorted(pages), pages.searchsorted(pages, "right") - 1 - order
        roles = [_roles(sheet, start, end) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        leads = np.stack([np.maximum(starts - BRANCH_BEFORE, np.take(sheet.offsets, pages)), starts], axis=1)
        branched = np.array([bool(BRANCH_LABEL.search(sheet.text, *lead)) for lead in leads.tolist()])
        return {
            "address_after_branch": branched,
            "address_branch_share": (np.bincount(pages, branched) / np.bincount(pages).clip(min=1))[pages],
            "address_doors": np.array([len(item.groups) for item in self.batch])[pages],
            "address_headings": np.array([len(item.page.headings) for item in self.batch])[pages],
            "address_repeats": np.bincount(statements.doors)[statements.doors],
            "address_earlier": earlier,
            "address_later": later,
            "address_since_last": np.where(earlier, starts - np.roll(ends, 1), ABSENT),
            "address_until_next": np.where(later, np.roll(starts, -1) - ends, ABSENT),
            "address_until_end": np.append(sheet.offsets[1:], len(sheet.text))[pages] - ends,
            "address_line_lead": starts - line_ends[line - 1],
            "address_line_tail": line_ends[line_ends.searchsorted(ends)] - ends,
            "address_zone_before": sheet.zones[starts - 1],
            "address_zone_after": sheet.zones[ends],
            "address_kind_before": sheet.kinds[starts - 1],
            "address_kind_after": sheet.kinds[ends],
            "address_bare": statements.bare,
            "address_in_furniture": self._in_furniture(),
            **{f"address_{role}": np.array(roles)[:, at] for at, role in enumerate(ADDRESS_ROLES)},
        }

    def _in_furniture(self) -> NDArray[np.bool_]:
        statements = self.statements
        starts = statements.starts - np.array(self.sheet.offsets)[statements.pages]
        return np.array(
            [
                any(first <= start < end for first, end in self.batch[page].page.furniture)
                for page, start in zip(statements.pages.tolist(), starts.tolist(), strict=True)
            ]
        )

    def _describe_gaps(self, tagged: NameSpans) -> Columns:
        """The name's nearest occurrence on each side of the address, and what lies between the two."""
        seen, statements, zones = self.occurrences, self.statements, self.sheet.tokens.zones
        rows, candidates = self.statement_rows, self.candidate_rows
        zone_starts = np.flatnonzero(zones[1:] != zones[:-1]) + 1
        entered, entered_at = zones[zone_starts], self.sheet.tokens.starts[zone_starts]
        name_mass = np.append(0, np.cumsum(permille(tagged.chances)))
        landmarks = {
            "lines": seen.line_ends,
            "addresses": statements.starts,
            "headings": entered_at[(entered == Zone.HEADING) | (entered == Zone.MAIN_HEADING)],
            "labels": entered_at[entered == Zone.LABEL],
            "address_fields": entered_at[entered == Zone.ADDRESS_FIELD],
            "names": tagged.starts,
        }

        def progress(offsets: Integers) -> NDArray[np.int64]:
            passed = [marks.searchsorted(offsets) for marks in landmarks.values()]
            prose = self.sheet.prose_before[self.sheet.token_at(offsets)]
            return np.array([offsets, prose, *passed[:-1], name_mass[passed[-1]]])

        size = np.int64(len(self.sheet.text))
        after = (seen.owners * size + seen.starts).searchsorted(candidates * size + statements.starts[rows])
        sides = {
            "before": (after - 1, progress(statements.starts), progress(seen.ends), 1),
            "after": (after, progress(statements.ends), progress(seen.starts), -1),
        }
        columns: Columns = {}
        for side, (nearest, at_address, at_name, sign) in sides.items():
            present = np.append(seen.owners, -1)[nearest] == candidates
            nearest = np.where(present, nearest, 0)
            between = np.where(present, sign * (at_address[:, rows] - at_name[:, nearest]), ABSENT)
            for what, amount in zip(["gap", "prose", *landmarks], between, strict=True):
                columns[f"{side}_{what}"] = amount
            for what, values in seen.columns.items():
                columns[f"{side}_{what}"] = np.where(present, values[nearest], -1)
        closest = -columns["before_gap"]
        door_and_name = np.unique(statements.doors[rows] * size + candidates, return_inverse=True)[1]
        columns["closest_to_this_door"] = -best_of_group(closest, door_and_name)
        columns["closer_to_another"] = best_of_group(closest, candidates) - closest
        near = columns["before_exact"] * (columns["before_addresses"] == 0)
        columns["prose_after_last_name"] = columns["before_prose"] + best_of_group(
            np.where(near > 200, -columns["before_prose"], -ABSENT), rows
        )
        columns["best_since_last_address"] = best_of_group(near, rows)
        return columns


def best_of_group(values: NDArray[Any], groups: NDArray[Any]) -> NDArray[Any]:
    best = np.full(groups.max(initial=0) + 1, values.min(initial=0))
    np.maximum.at(best, groups, values)
    return best.take(groups)


def _roles(sheet: Sheet, start: int, end: int) -> list[int]:
    """For each role: 0 with no word for it, 1 with one after the address, `WORD_BEFORE` with one before."""
    text = sheet.text
    before = text[max(start - ROLE_BEFORE, 0) : start].rpartition("\n\n")[2]
    before = before.rpartition("號")[2]  # Words before the last address are about that one.
    after = text[end : end + ROLE_AFTER].partition("\n")[0]
    if not ROLE.search(before + after):
        return [0] * len(ROLE_PATTERNS)
    return [
        WORD_BEFORE if words.search(before) else int(bool(words.search(after))) for words in ROLE_PATTERNS
    ]
