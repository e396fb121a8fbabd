"""Keys that two listings of one place are likely to share, so that few pairs need comparing."""

from functools import lru_cache
from hashlib import blake2b

from pipelines.addresses.records import Address
from pipelines.matching.names import parse_name

# A listing's keys are wanted again for its place, and for that place's match in the base map.
_RECENT = 4096


def digest(text: str) -> int:
    """A signed 64-bit number that is the same in every process and release."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def street_of(address: Address) -> str | None:
    return address.road or address.village or address.district


@lru_cache(maxsize=_RECENT)
def door_key(address: Address) -> int:
    """The street door. Pages often omit the district, so it counts only where there is no number."""
    # Writers often drop the 之1 of 12之1號.
    door = address.street_door.removesuffix("號").partition("-")[0]
    return digest(f"door {address.county} {door} {'' if address.number else address.district}")


@lru_cache(maxsize=_RECENT)
def street_key(name: str, address: Address) -> int:
    """How the name begins, on this road: for listings that differ in number or lack a county."""
    return digest(f"street {parse_name(name).stem} {street_of(address)}")


def name_key(name: str, address: Address) -> int:
    """The name within its county: where to look for a shop that says it has moved, but not from where."""
    parsed = parse_name(name)
    return digest(f"name {parsed.han if len(parsed.han) > 1 else parsed.core} {address.county}")
