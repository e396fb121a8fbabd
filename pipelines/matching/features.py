"""What the matcher looks at in a pair of listings."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import product
from math import fsum
from typing import NamedTuple

from rapidfuzz.distance import Indel, LCSseq, Postfix, Prefix

from pipelines.addresses.records import Address, leading_number
from pipelines.matching.listing import Listing
from pipelines.matching.names import Name, fold, grams, names_within, parse_name, without_branch_ending
from pipelines.taiwan.trade_words import VENUES

#: The rarity of a piece of a name that few registered names hold. Common pieces come near 0.
RARE = 1.0
AGREE, UNKNOWN, DIFFER = 1.0, 0.0, -1.0
_DIGITS, _NOT_DIGITS = str.maketrans("一二三四五六七八九", "123456789"), re.compile("[^0-9]+")
_VENUE = re.compile("|".join(VENUES.split()))
_LONGEST_BRAND = 24


class Vocabulary(NamedTuple):
    """What the registry says about names in general."""

    #: Of each character and each of `grams`.
    rarities: Mapping[str, float]
    #: How often each of `grams` stands in a branch's name, and so says where and not who.
    localities: Mapping[str, float]
    #: From each folded name of a chain to one name for it.
    brands: Mapping[str, str]


class Profile(NamedTuple):
    """A name, with what the model knows about its pieces."""

    name: Name
    brand: str
    #: The stated branch, or what follows the brand.
    branch: str
    core_grams: frozenset[str]
    whole_grams: frozenset[str]
    #: The summed rarity of `core_grams`.
    weight: float


class PairFeatures:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._rarities, self._localities, self._brands = vocabulary
        self.profiles = lru_cache(maxsize=1 << 15)(self._profiles)

    def __call__(self, first: Listing, second: Listing) -> list[float]:
        """The same numbers, whichever listing comes first."""
        ours, theirs = self.profiles(first.name, first.aliases), self.profiles(second.name, second.aliases)
        closest = (ours[0], theirs[0]) if len(ours) == len(theirs) == 1 else _closest(ours, theirs)
        slight, full = sorted(closest, key=lambda one: (one.weight, one.name.whole))
        return [
            *_spelling_features(slight, full),
            *self._shared_pieces(slight, full, f"{first.address.door} {second.address.door}"),
            *_distinctions(ours[0], theirs[0]),
            *_address_features(first.address, second.address),
            _agreement(first.phone, second.phone),
            *self._remainders(slight.name.whole, full.name.whole),
            Indel.normalized_similarity(ours[0].name.core, theirs[0].name.core),
            float(closest[0] is ours[0]) + float(closest[1] is theirs[0]),
        ]

    def rarest(self, profile: Profile) -> float:
        return max(self._rarities.get(piece, RARE) for piece in profile.core_grams)

    def _profiles(self, name: str, aliases: tuple[str, ...]) -> list[Profile]:
        """The main name comes first."""
        return [self._profile(text) for text in (*names_within(name), *aliases)]

    def _profile(self, text: str) -> Profile:
        name = parse_name(text)
        written = self._brand_at_start(name.whole)
        branch = name.branch or (without_branch_ending(name.whole[len(written) :]) if written else "")
        brand, core_grams = self._brands.get(written, ""), grams(name.core)
        return Profile(name, brand, branch, core_grams, grams(name.whole), self._weigh(core_grams))

    def _brand_at_start(self, whole: str) -> str:
        for length in range(min(len(whole), _LONGEST_BRAND), 1, -1):
            if whole[:length] in self._brands and not (
                length < len(whole) and whole[length - 1 : length + 1].isascii()
            ):
                return whole[:length]
        return ""

    def _weigh(self, pieces: Iterable[str]) -> float:
        # An exact sum, because a set's order differs between processes.
        return fsum([self._rarities.get(piece, RARE) for piece in pieces])

    def _remainders(self, one: str, other: str) -> list[float]:
        """What is left without a common venue, start and end. In a mall, that is the shops' own names."""
        venue = _shared_venue(one, other)
        one, other = one.replace(venue, ""), other.replace(venue, "")
        start = Prefix.similarity(one, other)
        end = Postfix.similarity(one[start:], other[start:])
        first, second = one[start : len(one) - end], other[start : len(other) - end]
        return [
            min(len(first), len(second)),
            min(self._weigh(grams(first)), self._weigh(grams(second))) if first and second else 0.0,
            _covered(first, second),
            _agreement(_numerals(first), _numerals(second)),
            float(bool(venue)),
            _covered(one, other),
        ]

    def _shared_pieces(self, slight: Profile, full: Profile, addresses: str) -> list[float]:
        """`slight` is the name that says less."""
        shared = slight.core_grams & full.core_grams
        weight, anywhere = self._weigh(shared), slight.whole_grams & full.whole_grams
        identifying = {
            piece: self._rarities.get(piece, RARE) * (1 - self._localities.get(piece, 0.0))
            for piece in anywhere
            if piece not in addresses
        }
        characters = set(slight.name.han), set(full.name.han)
        common = self._weigh(characters[0] & characters[1])
        return [
            weight,
            weight / (slight.weight or RARE),
            weight / (full.weight or RARE),
            slight.weight - weight,
            full.weight - weight,
            self._weigh(slight.core_grams & full.whole_grams) / (slight.weight or RARE),
            self._weigh(anywhere),
            max(identifying.values(), default=0.0),
            max((identifying.get(piece, 0.0) for piece in shared), default=0.0),
            fsum(identifying.values()),
            common,
            common / (min(map(self._weigh, characters)) or RARE),
        ]


def brand_table(chains: Sequence[Sequence[str]]) -> dict[str, str]:
    """Each chain's names, with and without trade words, leading to its first. Earlier chains win."""
    brands: dict[str, str] = {}
    for names in chains:
        forms = [fold(name) for name in names if name]
        forms += [core for name in names if len(core := parse_name(name).core) > 2 + 2 * core.isascii()]
        brand = next((brands[form] for form in forms if form in brands), forms[0])
        brands |= {form: brand for form in forms if form not in brands}
    return brands


def _closest(ours: list[Profile], theirs: list[Profile]) -> tuple[Profile, Profile]:
    def closeness(pair: tuple[Profile, Profile]) -> tuple[float, bool, float, list[str]]:
        one, other = pair
        similarity = Indel.normalized_similarity(one.name.core, other.name.core)
        return (
            similarity,
            one is ours[0] or other is theirs[0],
            one.weight + other.weight,
            sorted((one.name.whole, other.name.whole)),
        )

    return max(product(ours, theirs), key=closeness)


def _shared_venue(one: str, other: str) -> str:
    """A word for a venue that both names have, with all that they share on either side of it."""
    ours = next((found for found in _VENUE.finditer(one) if found[0] in other), None)
    if not ours:
        return ""
    start, theirs = ours.start(), other.index(ours[0])
    before = Postfix.similarity(one[:start], other[:theirs])
    return one[start - before : start + Prefix.similarity(one[start:], other[theirs:])]


def _spelling_features(slight: Profile, full: Profile) -> list[float]:
    one, other = slight.name, full.name
    return [
        float(one.whole == other.whole),
        float(one.core == other.core),
        float(one.whole in other.whole or other.whole in one.whole),
        float(one.core in other.core or other.core in one.core),
        float(one.core in other.branch or other.core in one.branch),
        float(one.stem in other.core) + float(other.stem in one.core),
        Indel.normalized_similarity(one.whole, other.whole),
        Indel.normalized_similarity(one.core, other.core),
        Prefix.similarity(one.whole, other.whole),
        Prefix.similarity(one.han, other.han),
        Prefix.similarity(one.latin, other.latin),
        _covered(one.core, other.core),
        _covered(one.han, other.han),
        _covered(one.latin, other.latin),
        min(len(one.core), len(other.core)),
        _agreement(slight.brand, full.brand),
        float(bool(slight.brand)) + float(bool(full.brand)),
    ]


def _distinctions(one: Profile, other: Profile) -> list[float]:
    """What sets two like names apart. Aliases leave these out, so they are read from the full names."""
    numerals = [_numerals(name.branch or name.name.core) for name in (one, other)]
    return [
        _covered(one.branch, other.branch),
        _agreement(one.name.trade, other.name.trade),
        float(one.name.trade == "lodging") + float(other.name.trade == "lodging"),
        _agreement(*numerals),
        float(one.name.is_company) + float(other.name.is_company),
        float(one.name.is_annex != other.name.is_annex),
        float(bool(one.name.branch)) + float(bool(other.name.branch)),
    ]


def _address_features(one: Address, other: Address) -> list[float]:
    numbers, other_numbers = ({address.number, *address.other_numbers} - {None} for address in (one, other))
    first, second = leading_number(one.number), leading_number(other.number)
    ways = [
        (address.road, address.section, address.lane, address.alley, address.locality)
        for address in (one, other)
    ]
    floors = [set(re.split("[-,]", address.floor or "1")) for address in (one, other)]
    return [
        min(_agreement(one.county, other.county), _agreement(one.district, other.district), UNKNOWN),
        float(ways[0] == ways[1]),
        float(one.road == other.road),
        UNKNOWN if not (numbers and other_numbers) else AGREE if numbers & other_numbers else DIFFER,
        -1.0 if first is None or second is None else abs(first - second),
        AGREE if floors[0] & floors[1] else DIFFER if one.floor and other.floor else UNKNOWN,
    ]


def _numerals(text: str) -> str:
    return _NOT_DIGITS.sub("", text.translate(_DIGITS))


def _agreement(one: str | None, other: str | None) -> float:
    return UNKNOWN if not (one and other) else AGREE if one == other else DIFFER


def _covered(one: str, other: str) -> float:
    """How much of the shorter text the longer holds in order, or -1 if either is missing."""
    return LCSseq.similarity(one, other) / min(len(one), len(other)) if one and other else -1.0
