"""The search APIs."""

import json
from base64 import b64encode
from typing import Any

from yarl import URL

from crawler.failures import FetchError, TransientError, read_retry_after
from crawler.sources.base import Answer, Listing, Recency, SearchSource


class Searxng(SearchSource):
    max_pages = 5

    def __init__(self, address: str) -> None:
        url = URL(address)
        if url.user:
            self.headers = {
                "Authorization": f"Basic {b64encode(f'{url.user}:{url.password}'.encode()).decode()}"
            }
        path = url.path.rstrip("/").removesuffix("/search") + "/search"
        super().__init__("searxng", str(url.with_user(None).with_path(path)))

    def search_url(self, query: str, recency: Recency | None) -> str:
        recent = {"time_range": recency} if recency else {}
        return str(URL(self.url).with_query(q=query, format="json", language="zh-TW", pageno=1, **recent))

    def read(self, answer: Answer) -> Listing:
        reply = _read_object(answer)
        if "results" not in reply:
            raise TransientError("not a search answer")
        listing = _listing_of(reply)
        # Its engines can all fail and it still answers 200.
        if not listing.pages and (failed := reply.get("unresponsive_engines")):
            raise TransientError("its engines failed", str(failed)[:200])
        # It gives no count of results, so only an empty page shows the end.
        listing.next_page = _advance(answer.url, "pageno") if listing.pages else None
        return listing

    def explain(self, error: FetchError) -> str:
        hints = {"HTTP 403": "add json to search.formats", "HTTP 429": "list this node under pass_ip"}
        return (
            f"{error} (in SearXNG's settings, {hints[error.reason]})" if error.reason in hints else str(error)
        )


class Brave(SearchSource):
    """Its terms forbid storing results, so nothing but the URLs to fetch is read from them."""

    max_pages = 10

    def __init__(self, address: str, key: str) -> None:
        super().__init__("brave", address)
        self.headers = {"X-Subscription-Token": key.strip(), "Accept": "application/json"}

    def search_url(self, query: str, recency: Recency | None) -> str:
        recent = {"freshness": f"p{recency[0]}"} if recency else {}
        where = {"country": "TW", "search_lang": "zh-hant", "ui_lang": "zh-TW"}
        plain = {"result_filter": "web", "spellcheck": "false", "text_decorations": "false"}
        return str(URL(self.url).with_query(q=query, count=20, offset=0, **where, **plain, **recent))

    def read(self, answer: Answer) -> Listing:
        reply = _read_object(answer)
        listing = _listing_of(_member(reply, "web"))
        if _member(reply, "query").get("more_results_available"):
            listing.next_page = _advance(answer.url, "offset")
        listing.wait = _wait_for_reset(answer)
        return listing

    def explain(self, error: FetchError) -> str:
        return (
            f"{error} (check brave_key)"
            if error.reason in ("HTTP 401", "HTTP 403", "HTTP 422")
            else str(error)
        )


def _wait_for_reset(answer: Answer) -> float:
    """Each header lists the plan's windows, a second and a month. A limit of 0 means none."""
    limits, left, resets = (
        answer.headers.get(f"x-ratelimit-{name}", "").replace(" ", "").split(",")
        for name in ("limit", "remaining", "reset")
    )
    windows = zip(limits, left, resets, strict=False)
    return max((read_retry_after(reset) for limit, left, reset in windows if left == "0" != limit), default=0)


def _read_object(answer: Answer) -> dict[str, Any]:
    try:
        # Not orjson, which refuses a whole answer for one snippet that was cut inside an emoji.
        reply = json.loads(answer.body)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        raise TransientError("not a search answer", "expected a JSON object")
    return reply


def _member(reply: dict[str, Any], name: str) -> dict[str, Any]:
    member = reply.get(name)
    return member if isinstance(member, dict) else {}


def _listing_of(holder: dict[str, Any]) -> Listing:
    results = holder.get("results")
    found = (result for result in results if isinstance(result, dict)) if isinstance(results, list) else ()
    return Listing.of((str(result.get("url")), None) for result in found)


def _advance(address: str, parameter: str) -> str:
    url = URL(address, encoded=True)
    return str(url.update_query({parameter: int(url.query[parameter]) + 1}))
