"""Who stands behind a URL, so that one publisher's pages do not count as many."""

import re
from functools import cache, lru_cache
from ipaddress import ip_address
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pipelines.taiwan.hosts import BLOGS_BY_PATH, BLOGS_BY_SUBDOMAIN, FORUM_THREAD, SHARED_SUBDOMAINS

if TYPE_CHECKING:
    from tldextract import TLDExtract

_THREAD = re.compile(FORUM_THREAD)
_AUTHOR_PATHS = {domain: re.compile(pattern) for domain, pattern in BLOGS_BY_PATH.items()}


def site_of(url: str) -> str:
    """The registered domain; on a blog host, one author's blog; or an IP address."""
    parts = urlsplit(url)
    site = site_of_host(parts.hostname or "")
    author = site in _AUTHOR_PATHS and _AUTHOR_PATHS[site].match(parts.path)
    return site + author[0].lower() if author else site


def voice_of(url: str, site: str) -> str:
    """Who is speaking: the site, except on a forum, where each thread has its own writer."""
    thread = _THREAD.search(url)
    return f"{site} {thread[0]}" if thread else site


@lru_cache(maxsize=1 << 14)
def site_of_host(host: str) -> str:
    host = host.rstrip(".")
    if _is_ip_address(host):
        return host
    # A suffix that the list lacks is taken to be one label long.
    domain = _suffix_list()(host).top_domain_under_public_suffix or ".".join(host.split(".")[-2:])
    author = host.removesuffix(domain).rstrip(".").rpartition(".")[2]
    is_own_blog = domain in BLOGS_BY_SUBDOMAIN and author and author not in SHARED_SUBDOMAINS
    return f"{author}.{domain}" if is_own_blog else domain


def is_public_suffix(host: str) -> bool:
    """Such as tw or com.tw, under which lie many people's sites."""
    return not _is_ip_address(host) and (_suffix_list()(host).suffix == host or "." not in host)


def _is_ip_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


@cache
def _suffix_list() -> "TLDExtract":
    """The bundled Public Suffix List, which is never fetched. It is slow to import."""
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
