"""Whole crawls aim at our own loopback servers only. Other addresses are judged with no socket in reach."""

import asyncio
from ipaddress import ip_address

import pytest

from crawler.failures import ForbiddenError
from crawler.network import guard
from crawler.settings import CrawlSettings
from tests.support.web import redirect, reply, searxng

NOT_PUBLIC = """
    127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.5 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255
    198.18.0.1 :: ::1 fe80::1 fc00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::1
"""
PUBLIC = "93.184.215.14"


def permitted(site, trusted=False, **settings):
    async def ask():
        return await guard.Guard(CrawlSettings(**settings)).permitted_addresses(site, trusted=trusted)

    return asyncio.run(ask())


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_a_name_at_an_address_that_is_not_public_is_refused(names, address):
    names["shop.test"] = [address]
    with pytest.raises(ForbiddenError, match="private address"):
        permitted("https://shop.test")


@pytest.mark.parametrize("host", ["2130706433", "0x7f.1", "127.1", "[::ffff:127.0.0.1]"])
def test_other_spellings_of_loopback_are_refused(host):
    with pytest.raises(ForbiddenError, match="private address"):
        permitted(f"http://{host}")


def test_only_the_public_addresses_of_a_name_are_used(names):
    names["shop.test"] = ["2606:2800::1", "10.0.0.1", PUBLIC]
    assert permitted("https://shop.test") == [PUBLIC, "2606:2800::1"]


def test_only_net_admits_no_other_network_even_for_a_named_source(names):
    names["shop.test"] = [PUBLIC]
    with pytest.raises(ForbiddenError, match="outside --only-net"):
        permitted("https://shop.test", trusted=True, only_net=["127.0.0.0/8"])


def test_a_named_endpoint_may_be_private_but_not_what_it_lists(crawls, site, new_site, names):
    inner = new_site("127.0.0.2")
    names["inner.test"] = ["127.0.0.2"]
    links = [*inner.add_pages(1), f"http://inner.test:{inner.server_port}/post/0", *site.add_pages(1)]
    site.routes["/search"] = searxng(lambda _: [f"{inner.url}/found"])
    site.routes["/moved"] = redirect(inner.add_feed())
    feeds = [site.add_feed(*links), f"{site.url}/moved"]
    crawls.run(feeds=feeds, searxng=site.url, max_searches=1, only_net=[])
    assert inner.hits == []
    assert sorted(site.paths) == ["/feed.xml", "/moved", "/robots.txt", "/search"]
    assert crawls.counts["dropped/fetch/private address"] == 4
    assert "--only-net" in crawls.outcomes[feeds[1]].last_error


def test_every_redirect_is_checked_and_robots_txt_s_too(crawls, site, new_site):
    inner = new_site("127.0.0.2")
    site.routes |= {
        "/robots.txt": redirect(f"{inner.url}/robots.txt"),
        "/hop": redirect("/out"),
        "/out": redirect(f"{inner.url}/secret"),
        "/file": redirect("file:///no/such/file"),
        "/ftp": redirect(f"ftp://127.0.0.2:{inner.server_port}/"),
        "/nowhere": reply(status=301),
    }
    crawls.run(feeds=[site.add_feed("/hop", "/file", "/ftp", "/nowhere")], only_net=["127.0.0.1/32"])
    assert inner.hits == []
    assert crawls.drops == {"outside --only-net": 1, "redirect to no http or https URL": 3}


def test_the_connection_goes_to_the_address_that_was_checked(crawls, site, new_site, monkeypatch):
    inner = new_site("127.0.0.2", site.server_port)
    answers = ["127.0.0.1"]

    async def rebinding(_host):
        return [ip_address(answers.pop() if answers else "127.0.0.2")]

    monkeypatch.setattr(guard, "resolve", rebinding)
    site.add_pages(2)
    host = f"rebind.test:{site.server_port}"
    site.add_feed("/post/0", "/post/1")
    crawls.run(feeds=[f"http://{host}/feed.xml"], only_net=["127.0.0.1/32"], learn_feeds=False)
    assert inner.hits == []
    assert {hit.headers["Host"] for hit in site.hits} == {host}
    assert crawls.outcomes[f"http://{host}/feed.xml"].successes == 1


def test_a_retry_moves_on_to_the_next_address_of_a_name(crawls, new_site, names):
    broken = new_site("127.0.0.2")
    working = new_site("127.0.0.3", broken.server_port)
    broken.fallback = reply(status=502)
    names["twin.test"] = ["127.0.0.3", "127.0.0.2"]
    working.add_pages(1)
    working.add_feed("/post/0")
    crawls.run(feeds=[f"http://twin.test:{broken.server_port}/feed.xml"])
    assert len(crawls.pages) == 1


def test_blocked_domains_wait_until_they_are_unblocked(crawls, site, names):
    hosts = ["spam.test", "www.spam.test", "notspam.test"]
    names |= dict.fromkeys(hosts, ("127.0.0.1",))
    site.add_pages(1)
    links = [f"http://{host}:{site.server_port}/post/0" for host in hosts]
    site.routes["/via"] = redirect(links[0])
    crawls.run(feeds=[site.add_feed(*links, "/via")], blocked_domains=["*.Spam.test"])
    assert list(crawls.pages) == links[2:]
    assert crawls.drops == {"blocked domain": 3}

    crawls.run(feeds=[site.add_feed()])
    assert set(crawls.pages) == set(links)
