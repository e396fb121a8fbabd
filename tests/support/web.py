"""Web servers on loopback that answer as a test tells them to, and note what they are asked."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit


class Hit(NamedTuple):
    time: float
    client: str
    target: str
    headers: dict

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))


def reply(body="", status=200, kind="text/html", **headers):
    """A route that always gives this answer. Underscores in header names become hyphens."""
    content = body.encode() if isinstance(body, str) else body

    def route(handler):
        start_reply(handler, status, kind, Content_Length=len(content), **headers)
        handler.wfile.write(content)

    return route


def start_reply(handler, status=200, kind="text/html", **headers):
    handler.send_response(status)
    for name, value in {"Content_Type": kind, **headers}.items():
        handler.send_header(name.replace("_", "-"), str(value))
    handler.end_headers()


def redirect(location):
    return reply(status=302, Location=location)


def in_turn(*routes):
    """Each route answers once, and the last one from then on."""
    left = list(routes)
    return lambda handler: (left.pop(0) if len(left) > 1 else left[0])(handler)


def rss(*links):
    items = "".join(f"<item><link>{link}</link></item>" for link in links)
    return f"<rss version='2.0'><channel>{items}</channel></rss>"


def searxng(results_for):
    """A search route. `results_for` maps a request's parameters to URLs."""

    def route(handler):
        results = [{"url": url, "title": "標題", "content": "摘要"} for url in results_for(handler.hit.query)]
        reply(json.dumps({"results": results}), kind="application/json")(handler)

    return route


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.hit = Hit(time.monotonic(), self.client_address[0], self.path, dict(self.headers))
        self.server.hits.append(self.hit)
        with suppress(OSError):
            self.server.routes.get(self.hit.path, self.server.fallback)(self)

    def do_CONNECT(self):
        self.do_GET()

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, address="127.0.0.1", port=0, tls=None):
        super().__init__((address, port), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' * bool(tls)}://{address}:{self.server_port}"
        self.routes, self.hits = {}, []
        self.fallback = reply("not found", 404)
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def handle_error(self, *_):
        """Clients that hang up are part of the tests."""

    def add_pages(self, count, prefix="/post"):
        paths = [f"{prefix}/{number}" for number in range(count)]
        self.routes |= {path: reply(f"<p>{self.url}{path}</p>") for path in paths}
        return [self.url + path for path in paths]

    def add_feed(self, *links, path="/feed.xml"):
        self.routes[path] = reply(rss(*links), kind="application/rss+xml")
        return self.url + path

    @property
    def paths(self):
        return [hit.path for hit in self.hits]

    def close(self):
        self.shutdown()
        self.server_close()


def shortest_gap(hits):
    return min(later - earlier for earlier, later in pairwise(sorted(hit.time for hit in hits)))
