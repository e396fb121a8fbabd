from typing import NamedTuple

from pipelines.addresses.records import Address


class Listing(NamedTuple):
    """One way in which a place has been written down: on a page, in a register or in a base map."""

    name: str
    address: Address
    aliases: tuple[str, ...] = ()
    #: In E.164.
    phone: str | None = None
