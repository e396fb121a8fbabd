"""Keeps other sites from acting through a visitor's browser, and crawled text from running in it."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse
from starlette.datastructures import Headers
from starlette.middleware.base import RequestResponseEndpoint

from workers.settings import Settings

LARGEST_FORM = 64_000
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'; img-src 'self'"
)


class Guard:
    def __init__(self, settings: Settings, address: str) -> None:
        self._names = {"localhost", *map(_host_name, settings.console_allowed_hosts)} - {""}
        self._is_loopback = ip_address(address).is_loopback
        tiles = urlsplit(settings.console_tiles or "")
        self._headers = {
            "Content-Security-Policy": f"{_POLICY} {tiles.scheme}://{tiles.netloc}"
            if tiles.netloc
            else _POLICY,
            "X-Content-Type-Options": "nosniff",
            "Cross-Origin-Opener-Policy": "same-origin",
            "Cross-Origin-Resource-Policy": "same-origin",
            # Tile servers ask for an origin. Links to crawled pages send none.
            "Referrer-Policy": "strict-origin",
        }

    async def __call__(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = self._refusal(request) or await call_next(request)
        response.headers.update(self._headers)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    def _refusal(self, request: Request) -> Response | None:
        headers = request.headers
        if not self._is_our_host(_host_name(headers.get("host", ""))):
            return PlainTextResponse(
                "Unknown Host. If the name is yours, add it to console_allowed_hosts.", 400
            )
        is_reading = request.method in ("GET", "HEAD")
        if not (_may_read(headers) if is_reading else _is_from_our_page(headers)):
            return PlainTextResponse("Refused: this request did not come from the console's own pages.", 403)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > LARGEST_FORM:
            return PlainTextResponse(f"A form must state its length, of {LARGEST_FORM:,} bytes at most.", 413)
        return None

    def _is_our_host(self, name: str) -> bool:
        """A stranger can point a name at this machine and so share its origin, but not an IP address."""
        if name in self._names:
            return True
        try:
            return ip_address(name).is_loopback or not self._is_loopback
        except ValueError:
            return False


def _host_name(host: str) -> str:
    try:
        return urlsplit(host if "://" in host else f"//{host}").hostname or ""
    except ValueError:
        return ""


def _may_read(headers: Headers) -> bool:
    """Another site may link to a page, but not load it as an image, a frame or a script's request."""
    is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return not is_foreign or headers.get("sec-fetch-dest") == "document"


def _is_from_our_page(headers: Headers) -> bool:
    # Browsers send Sec-Fetch-Site only over HTTPS and to loopback, but an Origin with every POST.
    if site := headers.get("sec-fetch-site"):
        return site == "same-origin"
    return headers.get("origin") in (f"http://{headers['host']}", f"https://{headers['host']}")
