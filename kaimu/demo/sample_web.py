"""Serves the sample sites on loopback, with a feed each and a search engine that answers as SearXNG does."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import orjson
from jinja2 import Template

SITES = Path(__file__).with_name("web")
BIG5_DECLARATION = 'charset="big5"'

#: From a path and its query to a content type and a body; None where there is no such page.
Responder = Callable[[str, dict[str, list[str]]], tuple[str, bytes] | None]


@dataclass(frozen=True)
class SampleWeb:
    search_url: str
    feeds: list[str]


@contextmanager
def serving_sample_web(today: date) -> Iterator[SampleWeb]:
    """The pages are dated back from `today`, so that their shops are always new."""
    with ExitStack() as servers:
        texts: dict[str, str] = {}
        feeds = []
        for site in sorted(SITES.iterdir()):
            pages = {f"/{path.name}": _render(path, today) for path in sorted(site.glob("*.html"))}
            origin = servers.enter_context(_serving(_site(pages)))
            texts |= {origin + path: text for path, text in pages.items()}
            feeds.append(f"{origin}/feed.xml")
        yield SampleWeb(servers.enter_context(_serving(_search_engine(texts))), feeds)


def _render(path: Path, today: date) -> str:
    def ago(days: int) -> date:
        return today - timedelta(days)

    template: Template = Template(path.read_text("utf-8"))
    return template.render(
        iso=lambda days: ago(days).isoformat(), day=lambda days: f"{ago(days).month}月{ago(days).day}日"
    )


def _site(pages: dict[str, str]) -> Responder:
    def respond(path: str, _query: dict[str, list[str]]) -> tuple[str, bytes] | None:
        if path == "/feed.xml":
            items = "".join(f"<item><link>{page}</link></item>" for page in pages)
            return "application/rss+xml", f'<rss version="2.0"><channel>{items}</channel></rss>'.encode()
        text = pages.get(path)
        return ("text/html", text.encode("big5" if BIG5_DECLARATION in text else "utf-8")) if text else None

    return respond


def _search_engine(texts: dict[str, str]) -> Responder:
    def respond(_path: str, query: dict[str, list[str]]) -> tuple[str, bytes]:
        words = " ".join(query.get("q", [])).replace("臺", "台").split()
        results = [{"url": url} for url, text in texts.items() if any(word in text for word in words)]
        return "application/json", orjson.dumps({"results": results, "unresponsive_engines": []})

    return respond


@contextmanager
def _serving(respond: Responder) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            target = urlsplit(self.path)
            if not (answer := respond(target.path, parse_qs(target.query))):
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", answer[0])
            self.send_header("Content-Length", str(len(answer[1])))
            self.end_headers()
            self.wfile.write(answer[1])

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
