"""Training pairs of the kinds that pages produce and registers do not, made by rewriting registry rows."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pipelines.addresses.records import Address, leading_number
from pipelines.matching.labels import LabelledPair
from pipelines.matching.listing import Listing
from pipelines.matching.names import names_within, parse_name
from pipelines.taiwan.trade_words import VENUES

_IN_VENUE = ("{0} {1}店", "{0}{1}店", "{0}({1})", "{0}-{1}", "{1}-{0}", "{1} {0}", "{1}{0}")
_LONGEST_SIGN = 9
_COMMON_ENDING = 12
_LATIN = re.compile(r"[A-Za-z][A-Za-z0-9 .'&]{3,}")


def _is_hotel(text: str) -> bool:
    name = parse_name(text)
    return name.trade == "lodging" and not name.is_company


def _is_plain_sign(text: str) -> bool:
    """Whether a name is short and only the shop's own, so that rewriting it has a certain answer."""
    name = parse_name(text)
    is_borrowed = any(word in name.whole for word in VENUES.split())
    return (
        len(name.han) <= _LONGEST_SIGN
        and names_within(text) == [text]
        and not (name.is_company or is_borrowed)
    )


class Variants:
    def __init__(self, listings: Sequence[Listing], chance: random.Random) -> None:
        """`listings` have house numbers."""
        hotels = [listing for listing in listings if _is_hotel(listing.name)]
        listings = [listing for listing in listings if _is_plain_sign(listing.name)]
        self._listings, self._chance = listings, chance
        names = [parse_name(listing.name) for listing in listings]
        self._branches = [name.branch for name in names if 1 < len(name.branch) < 5]
        endings = Counter(
            name.whole[-length:] for name in names if name.trade == "food" for length in (2, 3, 4)
        )
        self._dishes = [ending for ending, count in endings.items() if count >= _COMMON_ENDING]
        self._hotels = hotels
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
            self._described,
            self._in_hotel,
            self._tenants,
            self._tenants,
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
        """Another shop at the same door: of the same trade, or of a like name."""
        name, choice = parse_name(listing.name), self._chance.choice
        other = choice(
            choice((self._by_ending[name.whole[-2:]], self._by_start[name.whole[:1]], self._listings))
        )
        theirs = parse_name(other.name)
        if name.stem in theirs.core or theirs.stem in name.core:
            return None
        address = self._vaguer(listing.address) if self._chance.random() < 0.3 else listing.address
        return LabelledPair(listing, Listing(other.name, address), False)

    def _tenants(self, listing: Listing) -> LabelledPair | None:
        """A shop whose name includes its mall's, with itself, with another such shop, or with the mall."""
        choice = self._chance.choice
        other, owner = choice(self._listings).name, parse_name(choice(self._listings).name).core
        venue, layout = (
            choice((owner[:6], choice(self._branches))) + choice(VENUES.split()),
            choice(_IN_VENUE),
        )
        name, address = parse_name(listing.name), listing.address
        if name.branch or len(name.core) < 2 or name.stem in parse_name(other).whole + venue:
            return None
        ours = Listing(layout.format(listing.name, venue), address, choice(((), (), (listing.name,))))
        if self._chance.random() < 0.5:
            layouts = ("{1}", layout, layout, choice(_IN_VENUE), choice(_IN_VENUE))
            theirs = Listing(choice(layouts).format(other, venue), address)
            return LabelledPair(ours, theirs._replace(aliases=choice(((), (), (), (venue,)))), False)
        sign = choice((listing.name, self._other_spelling(listing.name)))
        if len(parse_name(sign).core) < 2:
            return None
        again = choice((sign, sign, layout.format(sign, venue), choice(_IN_VENUE).format(sign, venue)))
        return LabelledPair(ours, Listing(again, choice((address, self._vaguer(address)))), True)

    def _in_hotel(self, listing: Listing) -> LabelledPair | None:
        """A hotel, and a restaurant that borrows its name and often its switchboard."""
        choice = self._chance.choice
        if parse_name(listing.name).trade != "food" or not self._hotels:
            return None
        hotel = choice(self._hotels)._replace(phone="1")
        borrowed = choice((hotel.name, parse_name(hotel.name).core))
        sign = choice((listing.name, parse_name(listing.name).core))
        name = choice(("{1}{0}", "{1} {0}", "{0} {1}", "{0}")).format(sign, borrowed)
        return LabelledPair(hotel, Listing(name, hotel.address, phone=choice(("1", "2", None))), False)

    def _described(self, listing: Listing) -> LabelledPair | None:
        """Writers add what an eatery sells, each in their own words."""
        name, choice = parse_name(listing.name), self._chance.choice
        if name.trade != "food" or name.branch or len(name.core) < 2 or not self._dishes:
            return None
        first = choice((listing.name, name.core + choice(self._dishes)))
        second = choice((listing.name, name.core)) + choice(("", " ")) + choice(self._dishes)
        return LabelledPair(listing._replace(name=first), Listing(second, listing.address), True)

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
        if pair.first.phone or self._chance.random() < 0.6:
            return pair
        agree = self._chance.random() < (0.85 if pair.same else 0.02)
        return pair._replace(
            first=pair.first._replace(phone="1"), second=pair.second._replace(phone="1" if agree else "2")
        )
