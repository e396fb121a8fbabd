import gzip
import ssl
import time
from datetime import timedelta

import aiohttp
import brotli
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from crawler.spider import PlacesSpider
from store.database import utc_now
from tests.support.web import redirect, reply, start_reply

KEPT = ", kept for a later run"
BOMB = b"0" * 20_000_000


def endless(handler):
    start_reply(handler)
    while True:
        handler.wfile.write(b"x" * 65536)


def dripping(handler):
    start_reply(handler)
    while True:
        handler.wfile.write(b"x")
        time.sleep(0.05)


def silent(handler):
    handler.rfile.read(1)


def raw(data):
    def route(handler):
        handler.wfile.write(data)
        handler.close_connection = True

    return route


MISBEHAVIOURS = {
    "declared huge": (raw(b"HTTP/1.1 200 OK\r\nContent-Length: 9999999999\r\n\r\n"), "too large"),
    "endless": (endless, "too large"),
    "gzip bomb": (reply(gzip.compress(BOMB, 1), Content_Encoding="gzip"), "too large"),
    "brotli bomb": (reply(brotli.compress(BOMB, quality=1), Content_Encoding="br"), "too large"),
    "corrupt gzip": (reply("plain", Content_Encoding="gzip"), "truncated or corrupt reply" + KEPT),
    "truncated": (
        raw(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nhalf"),
        "truncated or corrupt reply" + KEPT,
    ),
    "hangs up": (raw(b""), "connection lost" + KEPT),
    "not HTTP": (raw(b"\x00\xff hello\r\n\r\n"), "malformed reply" + KEPT),
    "redirect loop": (redirect("/bad"), "too many redirects"),
    "a picture": (reply(b"\x89PNG", kind="image/png"), "not a web page"),
    "304 unasked": (reply(status=304), "HTTP 304"),
}


@pytest.mark.parametrize("name", MISBEHAVIOURS)
def test_a_bad_reply_is_dropped_with_its_reason_and_the_rest_goes_on(crawls, site, name):
    site.routes["/bad"], reason = MISBEHAVIOURS[name]
    posts = site.add_pages(1)
    crawls.run(feeds=[site.add_feed("/bad", *posts)], max_download_bytes=1_000_000, max_redirects=2)
    assert crawls.drops == {reason: 1}
    assert list(crawls.pages) == posts
    assert site.paths.count("/bad") <= 3


def test_slow_replies_time_out(crawls, site):
    site.routes |= {"/dripping": dripping, "/silent": silent}
    crawls.run(feeds=[site.add_feed("/dripping", "/silent")], download_timeout=0.5)
    assert crawls.drops == {"timed out" + KEPT: 2}


def test_a_page_keeps_its_bytes_and_odd_headers_do_no_harm(crawls, site):
    body = "<p>新開幕</p>".encode("big5")
    site.routes["/big5"] = reply(gzip.compress(body), Content_Encoding="gzip", ETag="\xff\xfe")
    crawls.run(feeds=[site.add_feed("/big5")])
    assert crawls.pages == {f"{site.url}/big5": body}


def test_nul_and_broken_text_from_a_server_are_stored(crawls_on_each_database, site):
    crawls, body = crawls_on_each_database, b"<p>a\0b\xed\xa0\x80"
    site.routes |= {
        "/robots.txt": reply(b"User-agent: *\nDisallow: /\0\xff"),
        "/page": reply(body, kind="text/html; x=\xed\xa0\x80"),
        "/file": reply(kind="\xff/\xfe"),
    }
    crawls.run(feeds=[site.add_feed("/page", "/file")])
    assert (crawls.pages, crawls.drops) == ({f"{site.url}/page": body}, {"not a web page": 1})


def test_requests_are_honest_and_come_from_the_bind_address(crawls, site):
    site.routes["/post"] = reply("", Set_Cookie="visitor=1")
    feed = site.add_feed("/post", "/other")
    crawls.run(feeds=[feed], contact="maps@team.test", bind_address="127.0.0.9", delay=0.01)
    for hit in site.hits:
        assert hit.client == "127.0.0.9"
        assert hit.headers["User-Agent"].startswith("Kaimu/")
        assert "maps@team.test" in hit.headers["User-Agent"]
        assert "Cookie" not in hit.headers


def test_a_proxy_carries_every_request_and_tunnels_to_the_checked_address(crawls, site, new_site, names):
    proxy = new_site("127.0.0.2")
    names["shop.test"] = ["127.0.0.1"]
    host = f"shop.test:{site.server_port}"
    proxy.add_feed(f"https://{host}/post")
    crawls.run(feeds=[f"http://{host}/feed.xml"], proxy=proxy.url.replace("//", "//user:hunter2@"))
    assert site.hits == []
    targets = {hit.target for hit in proxy.hits}
    assert targets == {
        f"http://{host}/robots.txt",
        f"http://{host}/feed.xml",
        f"127.0.0.1:{site.server_port}",
    }
    assert all("Proxy-Authorization" in hit.headers for hit in proxy.hits)
    assert b"hunter2" not in b"".join(path.read_bytes() for path in crawls.store.path.parent.iterdir())


@pytest.fixture
def certificate(tmp_path):
    """A self-signed certificate for shop.test, with its key."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=shop.test")
    day = timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, utc_now() - day, utc_now() + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("shop.test")]), False)
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path = tmp_path / "shop.pem"
    path.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem) + secret)
    return path


def test_certificates_are_checked_against_the_host_name(crawls, new_site, names, certificate, monkeypatch):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    secure = new_site(tls=tls)
    secure.add_feed()
    names |= dict.fromkeys(["shop.test", "other.test"], ("127.0.0.1",))
    shop, other = (f"https://{host}:{secure.server_port}/feed.xml" for host in names)

    crawls.run(feeds=[shop])
    assert "bad certificate" in crawls.outcomes[shop].last_error

    trusting = ssl.create_default_context(cafile=certificate)
    monkeypatch.setattr(aiohttp.connector, "_SSL_CONTEXT_VERIFIED", trusting)
    crawls.run(feeds=[shop, other])
    assert crawls.outcomes[shop].successes == 1
    assert "bad certificate" in crawls.outcomes[other].last_error


def test_scrapy_runs_with_no_console_and_no_other_scheme(crawls, site, monkeypatch):
    seen = []
    monkeypatch.setattr(PlacesSpider, "closed", lambda spider, reason: seen.append(spider.crawler), False)
    crawls.run(feeds=[site.add_feed()])
    (crawler,) = seen
    assert not crawler.extensions.middlewares
    handlers = crawler.settings.getwithbase("DOWNLOAD_HANDLERS")
    assert {scheme for scheme, found in handlers.items() if found} == {"http", "https"}
