"""Scrapy's downloader middlewares. A redirect is a new request, so every hop passes them all."""

from dataclasses import replace
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.failures import FetchError
from crawler.network.context import Network, network_of
from crawler.network.visit import header, visit_of
from store.urls import clean_url

REDIRECT_STATUSES = {301, 302, 303, 307, 308}


class Middleware:
    def __init__(self, network: Network) -> None:
        self.network = network

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(network_of(crawler))


class GuardMiddleware(Middleware):
    async def process_request(self, request: Request) -> None:
        visit = visit_of(request)
        addresses = await self.network.guard.permitted_addresses(visit.site, trusted=visit.is_trusted)
        visit.address = addresses[visit.attempts % len(addresses)]


class RobotsMiddleware(Middleware):
    async def process_request(self, request: Request) -> None:
        visit = visit_of(request)
        if visit.purpose in ("page", "listing"):
            visit.crawl_delay = await self.network.robots.crawl_delay_if_allowed(visit)


class RedirectMiddleware(Middleware):
    def process_response(self, request: Request, response: Response) -> Request | Response:
        if response.status not in REDIRECT_STATUSES:
            return response
        visit, location = visit_of(request), header(response, "Location")
        target = clean_url(location, visit.url) if location else None
        if target is None:
            raise FetchError("redirect to no http or https URL")
        if visit.purpose == "api":
            # A second request would be outside the quota, and could carry the key to a stranger.
            raise FetchError("the API has moved", f"use {target.partition('?')[0]}")
        if visit.redirects >= self.network.settings.max_redirects:
            raise FetchError("too many redirects")
        return replace(visit, url=target, redirects=visit.redirects + 1, address=None).request()
