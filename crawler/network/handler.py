"""Scrapy's download handler for http and https.

Scrapy's own handlers resolve the host name again when they connect, so a name could pass the guard at one
address and be fetched from another. This one connects to the address that was checked.
"""

from importlib.metadata import version

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from yarl import URL

from crawler.failures import FetchError, TransientError, read_retry_after, status_error
from crawler.network.context import network_of
from crawler.network.middlewares import REDIRECT_STATUSES
from crawler.network.robots import AGENT_NAME
from crawler.network.visit import Visit, visit_of
from crawler.settings import CrawlSettings
from store.quota import ARRIVAL

#: RFC 9309 has crawlers read at least this much of a robots.txt, and lets them ignore the rest.
ROBOTS_BYTES = 512_000
_PAGE_TYPES = ("text/html", "application/xhtml+xml", "text/plain")
# Copying all the headers into Scrapy's class would cost more than reading a page's body.
_PAGE_HEADERS = {b"content-type", b"location", b"etag", b"last-modified"}


def user_agent(settings: CrawlSettings) -> str:
    contact = f"; +{settings.contact}" if settings.contact else ""
    return f"{AGENT_NAME}/{version('kaimu')} (a crawler that finds new places in Taiwan{contact})"


class PinnedDownloadHandler(BaseDownloadHandler):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        network = network_of(crawler)
        self._settings = settings = network.settings
        self._pacer = network.pacer
        self._proxy = settings.proxy.get_secret_value() if settings.proxy else None
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                local_addr=(str(settings.bind_address), 0) if settings.bind_address else None, limit=0
            ),
            headers={"User-Agent": user_agent(settings), "Accept-Language": "zh-TW,zh;q=0.9"},
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=settings.download_timeout, connect=ARRIVAL.total_seconds()),
            middlewares=[_send_once],
        )

    async def download_request(self, request: Request) -> Response:
        visit = visit_of(request)
        if not (address := visit.address):
            raise RuntimeError(f"{visit.url} has not passed the guard")
        if visit.purpose == "api":
            return await self._download(visit, address)
        try:
            async with self._pacer.turn(address, visit.crawl_delay):
                return await self._download_in_turn(visit, address)
        except FetchError as error:
            error.site = visit.site
            raise

    async def _download_in_turn(self, visit: Visit, address: str) -> Response:
        """The pacer hears of a failure before the turn ends, so that no other request slips in."""
        try:
            response = await self._download(visit, address)
        except FetchError as error:
            if isinstance(error, TransientError) or error.reason == "HTTP 403":
                error.wait = self._pacer.note_failure(
                    address, retry_after=error.wait, told_to_slow=error.reason == "HTTP 429"
                )
            raise
        self._pacer.note_success(address)
        return response

    async def _download(self, visit: Visit, address: str) -> Response:
        url = URL(visit.url, encoded=True)
        is_secure = url.scheme == "https"
        # A proxy needs the name in a plain request, and so resolves it itself. A tunnel needs none.
        target = url if self._proxy and not is_secure else url.with_host(address)
        try:
            async with self._session.get(
                target,
                headers={"Host": url.raw_authority, **visit.headers},
                server_hostname=url.raw_host if is_secure else None,
                proxy=self._proxy,
                allow_redirects=False,
            ) as answer:
                body = await self._read(answer, visit)
        except (aiohttp.ClientError, TimeoutError) as error:
            raise _explain(error) from error
        is_page = visit.purpose == "page"
        headers = [pair for pair in answer.raw_headers if not is_page or pair[0].lower() in _PAGE_HEADERS]
        return Response(visit.url, answer.status, headers, body)

    async def _read(self, answer: aiohttp.ClientResponse, visit: Visit) -> bytes:
        """The body, decompressed. Reading stops as soon as it is known to be of no use."""
        if answer.status == 304 or answer.status in REDIRECT_STATUSES:
            return b""
        if answer.status not in (200, 203):
            raise status_error(answer.status, read_retry_after(answer.headers.get("Retry-After", "")))
        content_type = answer.headers.get("Content-Type", "").lower()
        if visit.purpose == "page" and content_type and not content_type.startswith(_PAGE_TYPES):
            raise FetchError("not a web page", content_type)
        if visit.purpose == "robots":
            return (await _read_past(answer, ROBOTS_BYTES))[:ROBOTS_BYTES]
        is_page = visit.purpose == "page"
        limit = self._settings.max_download_bytes if is_page else self._settings.max_listing_bytes
        if (answer.content_length or 0) > limit or len(body := await _read_past(answer, limit)) > limit:
            raise FetchError("too large", f"over {limit} bytes")
        return body

    async def close(self) -> None:
        await self._session.close()


async def _read_past(answer: aiohttp.ClientResponse, limit: int) -> bytes:
    chunks, size = [], 0
    while size <= limit and (chunk := await answer.content.readany()):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks)


async def _send_once(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp answers a dropped connection by sending again at once, which would break the delay."""
    try:
        return await send(request)
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise _explain(error) from error


def _explain(error: Exception) -> FetchError:
    """In our own words, since the library's can quote a proxy's password."""
    match error:
        case TimeoutError():
            return TransientError("timed out")
        case aiohttp.ClientConnectorCertificateError():
            return FetchError("bad certificate", str(error.certificate_error))
        case aiohttp.ClientProxyConnectionError() | aiohttp.ClientHttpProxyError():
            return TransientError("the proxy failed")
        case aiohttp.ClientConnectorError():
            return TransientError("could not connect", error.strerror or "")
        case aiohttp.ClientPayloadError():
            return TransientError("truncated or corrupt reply")
        case aiohttp.ClientResponseError():
            return TransientError("malformed reply")
        case _:
            return TransientError("connection lost")
