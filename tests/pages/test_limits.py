import pytest

from pipelines.errors import PageRefusedError
from pipelines.pages.layout import FURNITURE
from pipelines.pages.limits import MAX_BYTES, MAX_DEPTH, MAX_TAGS
from pipelines.pages.reader import read_page
from pipelines.records import RawPage


def read(html):
    return read_page(RawPage("http://blog.test/", html.encode()))


REFUSED = {
    "larger than 5 MiB": "a" * (MAX_BYTES + 1),
    "more than 200,000 tags": "<br>" * (MAX_TAGS + 1),
    "nested more than 20,000 deep": "<div><!--</div>-->" * 21_000,
}
READ = {
    "styles left open": "".join(f"<p><b id={n}>" for n in range(1_000)) + "<p>a" * 10_000,
    "thousands of attributes": f"<p {' '.join(f'a{n}' for n in range(100_000))}><meta {'b ' * 100_000}>",
    "a long table with no end tags": "<table>" + "<tr><td>a<td><img src=a><br>" * 12_000,
    "stray end tags, deep down": "<div>" * 19_000 + "</nav>" * 100_000,
    "many closed styles": "".join(f"<p><font id={n}>a</font>" for n in range(3_000)),
    "one style, left open many times": "<p><b>a" * 3_000,
    "tags in a script": f"<script>{'a += `<div>`;' * 25_000}</script>",
    "a long drawing": f'<svg><path d="{"M 1 2 " * 40_000}"/></svg>',
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_page_past_a_limit_is_refused(reason):
    with pytest.raises(PageRefusedError, match=reason):
        read(REFUSED[reason])


def test_marks_that_a_page_writes_itself_are_held_to_the_limits():
    with pytest.raises(PageRefusedError, match="nested more than"):
        read(f"&#{FURNITURE};" * (MAX_DEPTH + 1))


@pytest.mark.parametrize("kind", READ)
def test_a_large_or_sloppy_page_is_read_to_its_end(kind):
    assert read(READ[kind] + "<p>霧鹿麵舖").text.endswith("\n霧鹿麵舖")
