"""A few loopback sites of posts about invented shops, with feeds, a search endpoint and a log."""

import json
import math
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FIRST_WORDS = ["山嵐", "晴窗", "霧島", "星野", "禾光", "木棉", "青鳥", "拾穗", "微雨", "橙月"]
SECOND_WORDS = ["麵屋", "咖啡", "小館", "甜點", "食堂", "茶屋", "鍋物", "烘焙坊", "餐酒館", "冰室"]


def shop(number):
    name = FIRST_WORDS[number % 10] + SECOND_WORDS[number // 10 % 10]
    return name, f"台北市大安區復興南路一段{number + 1}號"


def shop_names(count):
    return sorted(shop(number)[0] for number in range(count))


def post(number):
    name, address = shop(number)
    return (
        f"<html><head><meta charset=utf-8><title>[食記] 台北 {name}</title></head><body>"
        f"<h1>[食記] 台北 {name}</h1><p>餐廳名稱：{name}</p><p>地址：{address}</p>"
        f"<p>{name}上週新開幕，第{number + 1}次路過終於進去坐坐。</p></body></html>"
    )


class ShopWeb:
    """Site k holds the posts whose numbers leave k over. The log has the replay web's format."""

    def __init__(self, posts, sites=2):
        self.posts, self.log, self._first_held = posts, [], math.inf
        self._servers = [
            ThreadingHTTPServer((f"127.0.6.{k + 1}", 0), self._handler()) for k in range(sites + 1)
        ]
        *self.sites, self.searxng = [
            "http://{}:{}".format(*server.server_address) for server in self._servers
        ]
        self.feeds = [f"{site}/feed.xml" for site in self.sites]
        for server in self._servers:
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def flags(self):
        return ["--only-net", "127.0.0.0/8", *(f"--feed={feed}" for feed in self.feeds)]

    def fetched_posts(self):
        return [request["path"] for request in self.log if request["path"].startswith("/post/")]

    @contextmanager
    def holding_posts_from(self, number):
        """Later posts get no answer during the block, so a crawl cannot end however slow the test is."""
        self._first_held = number
        try:
            yield
        finally:
            self._first_held = math.inf

    def _answer(self, host, path):
        if path == "/feed.xml":
            site = f"http://{host}"
            numbers = range(self.sites.index(site), self.posts, len(self.sites))
            items = "".join(f"<item><link>{site}/post/{number}</link></item>" for number in numbers)
            return 200, "application/rss+xml", f'<rss version="2.0"><channel>{items}</channel></rss>'
        if path.startswith("/search"):
            return 200, "application/json", json.dumps({"results": [{"url": f"{self.sites[0]}/post/0"}]})
        if path.startswith("/post/"):
            number = int(path.removeprefix("/post/"))
            while number >= self._first_held:
                time.sleep(0.02)
            return 200, "text/html", post(number)
        return 404, "text/plain", "not found"

    def _handler(web):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                host, client = self.server.server_address[0], self.client_address[0]
                web.log.append({"time": time.time(), "client": client, "host": host, "path": self.path})
                status, content_type, body = web._answer(self.headers["Host"], self.path)
                # Tests kill clients in mid-request.
                with suppress(ConnectionError):
                    self.send_response(status)
                    self.send_header("Content-Type", content_type)
                    self.send_header("Content-Length", str(len(body.encode())))
                    self.end_headers()
                    self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        return Handler

    def close(self):
        for server in self._servers:
            server.shutdown()
            server.server_close()
