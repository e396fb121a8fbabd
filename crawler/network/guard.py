"""Decides where a request may go, before any packet is sent there."""

import asyncio
import hashlib
import socket
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from crawler.failures import ForbiddenError, TransientError
from crawler.network.memo import Memo
from crawler.settings import CrawlSettings

IpAddress = IPv4Address | IPv6Address
NAME_CACHE_SECONDS = 300
# In the event loop's own few threads, some slow name servers would time every other lookup out.
_LOOKUPS = ThreadPoolExecutor(32, "lookup")


async def resolve(host: str) -> list[IpAddress]:
    found = await asyncio.wrap_future(
        _LOOKUPS.submit(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    )
    return [ip_address(address[0]) for *_, address in found]


def is_public(address: IpAddress) -> bool:
    # `is_global` alone passes multicast, and IPv6 forms that tunnel to a private IPv4 address.
    if isinstance(address, IPv6Address) and (address.is_site_local or address.sixtofour or address.teredo):
        return False
    return address.is_global and not address.is_multicast and not address.is_reserved


def rules_digest(settings: CrawlSettings) -> str:
    """Changes when the guard might let through what it refused."""
    rules = sorted([*settings.blocked_domains, *map(str, settings.only_net)])
    return hashlib.sha256(repr(rules).encode()).hexdigest()[:12]


class Guard:
    def __init__(self, settings: CrawlSettings) -> None:
        self._settings = settings
        self._blocked = tuple(f".{domain}" for domain in settings.blocked_domains)
        self._addresses = Memo(self._look_up, NAME_CACHE_SECONDS)

    async def permitted_addresses(self, site: str, *, trusted: bool = False) -> list[str]:
        """The site's addresses that may be connected to: at least one, in the same order on every node."""
        return await self._addresses.get(site, trusted)

    async def _look_up(self, site: str, trusted: bool) -> list[str]:
        host = urlsplit(site).hostname or ""
        if f".{host.rstrip('.')}".endswith(self._blocked):
            raise ForbiddenError("blocked domain", host)
        try:
            async with asyncio.timeout(self._settings.download_timeout):
                addresses = await resolve(host)
        except (OSError, UnicodeError) as error:
            raise TransientError("host name not found", host) from error
        if permitted := {address for address in addresses if self._permits(address, trusted)}:
            family = self._settings.bind_address.version if self._settings.bind_address else 4
            return [str(ip) for ip in sorted(permitted, key=lambda ip: (ip.version != family, ip.packed))]
        if self._settings.only_net:
            raise ForbiddenError("outside --only-net", f"{host} is at {addresses[0]}")
        raise ForbiddenError("private address", f"{host} is at {addresses[0]}; --only-net can allow it")

    def _permits(self, address: IpAddress, trusted: bool) -> bool:
        if self._settings.only_net:
            return any(address in network for network in self._settings.only_net)
        return trusted or is_public(address)
