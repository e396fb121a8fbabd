"""Groups a neighbourhood's listings into places. The result depends on its content alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple, TypeVar

from pipelines.matching.listing import Listing
from pipelines.matching.names import parse_name
from store.places import models
from store.places.entries import Entry
from store.places.neighbourhood import Block, Decision, Neighbourhood

#: Below this score, two listings that look alike are known to differ.
KNOWN_TO_DIFFER = 0.1
#: In a block of more spellings than this, each is compared only with the next few in sorted order.
ALL_PAIRS_UP_TO, WINDOW = 24, 6
# Who may overrule whom. A decision's authority is its id, so the later of two wins.
_BY_MATCHER, _AUTOMATIC = -1, 0
T = TypeVar("T")


@dataclass(slots=True, eq=False)
class Group:
    entries: list[Entry]
    #: Oldest first.
    decisions: list[Decision] = field(default_factory=list)
    #: The listings that may not join, each with the authority that says so: a later one overrules it.
    barred: dict[int, int] = field(default_factory=dict)


class Comparison(NamedTuple):
    first: int
    second: int
    #: The two listings, where a shop that has moved may stand at its former address.
    listings: tuple[Listing, Listing]
    is_move: bool
    #: A move that names no former address is only believed where no other door could be meant.
    is_ambiguous: bool = False


class Grouping:
    def __init__(self, neighbourhood: Neighbourhood, model_folder: Path | None) -> None:
        self.group_of = {
            entry.id: Group([entry]) for entry in neighbourhood.entries.values() if entry.is_live
        }
        self._entries, self._model_folder = neighbourhood.entries, model_folder
        self._doubts: list[tuple[int, int, float]] = []
        decisions = [neighbourhood.decisions[key] for key in sorted(neighbourhood.decisions)]
        for decision in decisions:
            for first, second in product(*decision.together):
                self._bar(first, second, decision.row.id)
        self._match(neighbourhood.blocks)
        for decision in decisions:
            for first, second in (pair for side in decision.together for pair in _nearby_pairs(side)):
                self._join(first, second, decision.row.id)
        for decision in decisions:
            self.group_of[min(decision.sides[0])].decisions.append(decision)
        self.groups = list(dict.fromkeys(self.group_of[key] for key in sorted(self.group_of)))

    def possible_duplicates(self) -> Iterator[tuple[Group, Group, float]]:
        for first, second, score in self._doubts:
            one, other = self.group_of[first], self.group_of[second]
            if one is not other and not _is_barred(one, other, _AUTOMATIC):
                yield one, other, score

    def _match(self, blocks: dict[Block, list[Entry]]) -> None:
        comparisons: dict[Comparison, None] = {}
        for block, members in blocks.items():
            if len(members) > 1:
                spellings = self._join_equal_spellings(members)
                compare = self._compare_movers if block.kind == "name" else _compare_within
                comparisons |= dict.fromkeys(compare(block, spellings))
        if not comparisons:
            return
        matcher = models.matcher(self._model_folder)
        scores = matcher.score([comparison.listings for comparison in comparisons])
        ranked = sorted(
            zip(scores, comparisons, strict=True), key=lambda pair: (pair[1].is_move, -pair[0], pair[1][:2])
        )
        for score, comparison in ranked:
            if score < matcher.threshold and not comparison.is_move and _differ(*comparison.listings, score):
                self._bar(comparison.first, comparison.second, _BY_MATCHER)
        for score, (first, second, _, is_move, is_ambiguous) in ranked:
            if score >= matcher.threshold and not is_ambiguous:
                self._join(first, second, _AUTOMATIC if is_move else _BY_MATCHER)
            if score >= matcher.review_threshold:
                self._doubts.append((first, second, score / 2 if is_ambiguous else score))

    def _join_equal_spellings(self, members: list[Entry]) -> list[Entry]:
        """Listings with one name and address need no model. Those that add nothing else are left out."""
        firsts: dict[tuple[str, str], Entry] = {}
        distinct: dict[tuple[object, ...], Entry] = {}
        for entry in sorted(members, key=lambda member: member.content):
            spelling = spelling_of(entry.listing)
            self._join(firsts.setdefault(spelling, entry).id, entry.id, _AUTOMATIC)
            distinct.setdefault(
                (spelling, entry.listing.aliases, entry.listing.phone, entry.origin_key), entry
            )
        return list(distinct.values())

    def _compare_movers(self, block: Block, members: list[Entry]) -> Iterator[Comparison]:
        """Compare each shop that says it has moved with its namesakes, as if it stood at their doors."""
        for mover in [member for member in members if member.origin_key == block.key][:ALL_PAIRS_UP_TO]:
            others = [member for member in members if member.door_key != mover.door_key][:ALL_PAIRS_UP_TO]
            has_one_origin = len({other.door_key for other in others}) == 1
            for other in others:
                new, old = mover.listing, other.listing
                is_sure = (new.phone is not None and new.phone == old.phone) or (
                    has_one_origin and models.matcher(self._model_folder).names_one_shop(new, old)
                )
                yield Comparison(
                    mover.id, other.id, (new._replace(address=old.address), old), True, not is_sure
                )

    def _bar(self, first: int, second: int, authority: int) -> None:
        for one, other in ((first, second), (second, first)):
            barred = self.group_of[one].barred
            barred[other] = max(authority, barred.get(other, authority))

    def _join(self, first: int, second: int, authority: int) -> None:
        larger, smaller = self.group_of[first], self.group_of[second]
        if len(larger.entries) < len(smaller.entries):
            larger, smaller = smaller, larger
        if larger is smaller or _is_barred(larger, smaller, authority):
            return
        larger.entries += smaller.entries
        for entry in smaller.entries:
            self.group_of[entry.id] = larger
        for listing_id, barred_by in smaller.barred.items():
            larger.barred[listing_id] = max(barred_by, larger.barred.get(listing_id, barred_by))


def spelling_of(listing: Listing) -> tuple[str, str]:
    """Listings that agree in this are always one place."""
    return parse_name(listing.name).whole, str(listing.address)


def _is_barred(one: Group, other: Group, authority: int) -> bool:
    return any(entry.id in one.barred and one.barred[entry.id] >= authority for entry in other.entries)


def _compare_within(block: Block, members: list[Entry]) -> Iterator[Comparison]:
    for first, second in _nearby_pairs(members):
        if spelling_of(first.listing) != spelling_of(second.listing):
            pair = _as_seen_in(block, first), _as_seen_in(block, second)
            yield Comparison(first.id, second.id, pair, is_move=pair != (first.listing, second.listing))


def _as_seen_in(block: Block, entry: Entry) -> Listing:
    former = entry.claim.former_address
    if former and block.key == entry.origin_key != entry.door_key:
        return entry.listing._replace(address=former)
    return entry.listing


def _nearby_pairs(ordered: list[T]) -> Iterable[tuple[T, T]]:
    if len(ordered) <= ALL_PAIRS_UP_TO:
        return combinations(ordered, 2)
    return (pair for gap in range(1, WINDOW + 1) for pair in zip(ordered, ordered[gap:], strict=False))


def _differ(first: Listing, second: Listing, score: float) -> bool:
    """Whether two listings that fail to match must stay apart even if a third matches both.

    Names with nothing in common need not: they may be one shop's, in two languages.
    """
    if parse_name(first.name).stem != parse_name(second.name).stem:
        return False
    one, other = first.address, second.address
    return score < KNOWN_TO_DIFFER or bool(one.number and other.number and not one.may_be_same_door(other))
