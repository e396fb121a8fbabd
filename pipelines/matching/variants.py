"""Training pairs of the kinds that pages produce and registers do not, made by rewriting registry rows."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from pipelines.addresses.records import Address, leading_number
from pipelines.matching.labels import LabelledPair
from pipelines.matching.listing import Listing
from pipelines.matching.names import parse_name

_LATIN = re.compile(r"[A-Za-z][A-Za-z0-9 .'&]{3,}")


class Variants:
    def __init__(self, listings: Sequence[Listing], chance: random.Random) -> None:
        """`listings` have the names on shops' signs, and house numbers."""
        self._listings, self._chance = listings, chance
        names = [parse_name(listing.name) for listing in listings]
        self._branches = [name.branch for name in names if 1 < len(name.branch) < 5]
        self._by_ending, self._by_start = defaultdict(list), defaultdict(list)
        for listing, name in zip(listings, names, strict=True):
            self._by_ending[name.whole[-2:]].append(listing)
            self._by_start[name.whole[:1]].append(listing)

    def pairs(self, count: int) -> Iterator[LabelledPair]:
        makers = (
            self._respelled,
            self._respelled,
            self._readdressed,
            self._neighbour,
            self._neighbour,
            self._branch,
        )
        for _ in range(count):
            listing = self._chance.choice(self._listings)
            if pair := self._chance.choice(makers)(listing._replace(phone=None)):
                yield self._with_phones(pair)

    def _respelled(self, listing: Listing) -> LabelledPair | None:
        name = self._other_spelling(listing.name)
        if len(parse_name(name).core) < 2:
            return None
        address = self._vaguer(listing.address) if self._chance.random() < 0.3 else listing.address
        return LabelledPair(listing, Listing(name, address), True)

    def _readdressed(self, listing: Listing) -> LabelledPair:
        return LabelledPair(listing, listing._replace(address=self._vaguer(listing.address)), True)

    def _neighbour(self, listing: Listing) -> LabelledPair | None:
        """Another shop at the same door: of the same trade, of a like name, or in the same mall."""
        name, choice = parse_name(listing.name), self._chance.choice
        other = choice(
            choice((self._by_ending[name.whole[-2:]], self._by_start[name.whole[:1]], self._listings))
        )
        theirs = parse_name(other.name)
        if name.stem in theirs.core or theirs.stem in name.core:
            return None
        names = [listing.name, other.name]
        if self._chance.random() < 0.3 and not (name.branch or theirs.branch):
            mall = choice((choice(self._branches), theirs.whole))
            names = [
                f"{name.whole} {mall}店",
                other.name if mall == theirs.whole else f"{theirs.whole} {mall}店",
            ]
        address = self._vaguer(listing.address) if self._chance.random() < 0.3 else listing.address
        return LabelledPair(Listing(names[0], listing.address), Listing(names[1], address), False)

    def _branch(self, listing: Listing) -> LabelledPair | None:
        """Two branches on one road, or on two roads of one name."""
        address, chance = listing.address, self._chance
        branches = chance.choice((("一", "二"), ("總", "二"), chance.sample(self._branches, 2)))
        number = (leading_number(address.number) or 0) + chance.choice((2, 4, 8, 30, 75, 200))
        names = [f"{listing.name} {branch}店" for branch in branches]
        if chance.random() < 0.4:
            names = [listing.name, chance.choice((listing.name, names[1]))]
            number += 40
        elsewhere = address._replace(number=str(number), other_numbers=())
        if chance.random() < 0.25:
            elsewhere = address._replace(district=chance.choice(self._listings).address.district)
        if parse_name(listing.name).branch or branches[0] == branches[1] or elsewhere == address:
            return None
        return LabelledPair(Listing(names[0], address), Listing(names[1], elsewhere), False)

    def _other_spelling(self, text: str) -> str:
        name, chance = parse_name(text), self._chance
        spellings = [name.core, f"{name.core} {chance.choice(self._branches)}店" if not name.branch else text]
        if not name.branch:
            spellings.append(f"{text}{chance.choice(self._branches)}店")
        if (latin := _LATIN.search(text)) and len(name.han) > 1:
            rest = text.replace(latin[0], " ")
            spellings += [latin[0], rest, f"{rest} {latin[0]}", f"{latin[0]} {rest}"] * 2
        if len(name.core) > 4:
            slip = chance.randrange(1, len(name.core))
            spellings.append(
                name.whole.replace(name.core[slip], chance.choice(("", chance.choice(self._branches)[0])), 1)
            )
        return chance.choice(spellings)

    def _vaguer(self, address: Address) -> Address:
        return self._chance.choice(
            (
                address._replace(county=None, district=None),
                address._replace(district=None),
                address._replace(floor=None if address.floor else "2", unit=None),
                address._replace(number=f"{leading_number(address.number)}-1"),
                address._replace(number=None),
            )
        )

    def _with_phones(self, pair: LabelledPair) -> LabelledPair:
        """Pages give a phone about half the time. A shop may have two, and a building may share one."""
        if self._chance.random() < 0.6:
            return pair
        agree = self._chance.random() < (0.85 if pair.same else 0.02)
        return pair._replace(
            first=pair.first._replace(phone="1"), second=pair.second._replace(phone="1" if agree else "2")
        )
