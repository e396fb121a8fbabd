"""The one spelling under which the frontier knows a URL."""

import re

from yarl import URL

MAX_URL_LENGTH = 2048
_TRACKING_PARAMETER = re.compile(r"utm_\w+=|fbclid=|gclid=")
_HOST = re.compile(r"[a-z0-9_.:-]{1,254}")


def clean_url(link: str, base: str | None = None) -> str | None:
    """An absolute ASCII URL with no fragment or tracking parameter, or None if we would never fetch it."""
    if len(link) > MAX_URL_LENGTH:
        return None
    try:
        url = URL(link.strip())
        if base and not url.scheme:
            url = URL(base).join(url)
        is_web = url.scheme in ("http", "https") and url.port and _HOST.fullmatch(url.raw_host or "")
    except (ValueError, IndexError):
        return None
    if not is_web or "@" in url.raw_authority:
        return None
    query = "&".join(part for part in url.raw_query_string.split("&") if not _TRACKING_PARAMETER.match(part))
    cleaned = f"{url.scheme}://{url.host_port_subcomponent}{url.raw_path}{query and '?'}{query}"
    return cleaned if len(cleaned) <= MAX_URL_LENGTH else None


def site_of_url(cleaned: str) -> str:
    """The scheme, host and port, which is what one robots.txt governs."""
    return cleaned[: cleaned.index("/", len("https://"))]
