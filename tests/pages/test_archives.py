import gzip

import pytest

from pipelines.errors import KaimuError, PageRefusedError
from pipelines.pages.archives import files_in, read_pages
from pipelines.pages.limits import MAX_BYTES
from pipelines.pages.reader import read_page
from tests.support.warc import record, response

HTML = "<p>霧鹿麵舖</p>"
GZIPPED = {"Content-Encoding": "gzip"}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="pages.warc"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_warc_gives_its_pages_and_nothing_else(saved, pack):
    chunks = b"3\r\n<p>\r\nc\r\n" + "霧鹿麵舖".encode() + b"\r\n0\r\n\r\n"
    records = [
        record("warcinfo", "", b"software: none", "application/warc-fields"),
        record("request", "http://a.test/", b"GET / HTTP/1.1\r\n\r\n", "application/http; msgtype=request"),
        record("resource", "metadata://wget/log", b"done", "text/plain"),
        response("http://a.test/missing", HTML, status="404 Not Found"),
        response("http://a.test/photo", b"\xff\xd8", {"Content-Type": "image/jpeg"}),
        response("<http://a.test/plain>", HTML),
        response("http://a.test/big5", HTML.encode("big5"), {"Content-Type": "text/html; charset=big5"}),
        response("http://a.test/gzip", gzip.compress(HTML.encode()), GZIPPED),
        response("http://a.test/chunks", chunks, {"Transfer-Encoding": "chunked"}),
        record("conversion", "http://a.test/text", "霧鹿麵舖".encode(), "text/plain"),
    ]
    pages = map(read_page, read_pages(saved(b"".join(map(pack, records)))))
    assert [(page.url, page.text) for page in pages] == [
        (f"http://a.test/{name}", "\n霧鹿麵舖") for name in ("plain", "big5", "gzip", "chunks", "text")
    ]


@pytest.mark.parametrize(
    ("body", "headers", "reason"),
    [
        (HTML, GZIPPED, "damaged"),
        (HTML, {"Transfer-Encoding": "chunked"}, "damaged"),
        (HTML, {"Content-Encoding": "unheard-of"}, "damaged"),
        (gzip.compress(bytes(4 * MAX_BYTES), 1), GZIPPED, "larger"),
        (bytes(2 * MAX_BYTES), {}, "larger"),
    ],
    ids=["not gzip", "not chunked", "unknown encoding", "bomb", "huge"],
)
def test_a_bad_reply_is_refused_and_the_next_is_read(saved, body, headers, reason):
    bad, good = read_pages(
        saved(response("http://a.test/1", body, headers) + response("http://a.test/2", HTML))
    )
    assert len(bad.body) <= MAX_BYTES + 1
    with pytest.raises(PageRefusedError, match=reason):
        read_page(bad)
    assert read_page(good).text == "\n霧鹿麵舖"


@pytest.mark.parametrize(("pack", "spare"), [(bytes, len("\r\n\r\n")), (gzip.compress, 0)])
def test_a_warc_cut_anywhere_gives_its_whole_pages_and_then_says_so(saved, pack, spare):
    first = pack(response("http://a.test/1", HTML))
    second = pack(response("http://a.test/2", gzip.compress(HTML.encode()), GZIPPED))
    for kept in range(2, len(second) - spare):
        pages = []
        with pytest.raises(KaimuError, match="cut short"):
            pages.extend(read_pages(saved(first + second[:kept])))
        assert [page.body for page in pages] in ([HTML.encode()], [HTML.encode()] * 2), kept


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("post.HTM", HTML.encode(), "霧鹿麵舖"),
        ("post", HTML.encode("utf-16"), "霧鹿麵舖"),
        ("post.html.gz", gzip.compress(HTML.encode()), "霧鹿麵舖"),
        ("post.txt", HTML.encode(), HTML),
        ("post.txt", f"\n<!DOCTYPE html>{HTML}".encode(), "霧鹿麵舖"),
        ("shop.org.zip", f"<html>{HTML}".encode(), "霧鹿麵舖"),
        ("post", "湯 </3\n麵".encode(), "湯 </3\n麵"),
    ],
)
def test_a_file_is_read_as_what_it_is(saved, name, content, text):
    [raw] = read_pages(path := saved(content, name))
    assert (raw.url, read_page(raw).text) == (path.as_uri(), f"\n{text}")


def test_another_kind_of_file_is_named(saved):
    with pytest.raises(KaimuError, match="application/pdf"):
        list(read_pages(saved(b"%PDF-1.7 <</Type/Page>>", "menu.pdf")))


def test_a_folder_gives_its_files_in_order_less_the_hidden(tmp_path):
    for name in ("b/2.html", "a.html", ".git/config", "b/.DS_Store"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "b/loop").symlink_to(tmp_path)
    assert list(files_in([tmp_path])) == [tmp_path / "a.html", tmp_path / "b/2.html"]
