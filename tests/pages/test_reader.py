from html import escape
from itertools import pairwise

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from kaimu.demo.sample_web import SITES
from pipelines.pages.reader import read_page
from pipelines.records import RawPage

ADDRESS = "台北市大安區復興南路二段148巷9號"
BLOCKS = ["div", "section", "article", "blockquote", "footer", "nav", "aside", "address", "DIV", "Section"]
INLINE = ["span", "b", "em", "font", "label"]
UNSEEN = ["script", "style", "template", "noscript", "textarea", "select", "svg", "iframe", "title"]
FRAGMENTS = (
    "<h1> </h1> <nav> </nav> <pre> </pre> <table> <td> </table> <svg> <title> </title> <iframe> </iframe> "
    "<frameset> <select> <template> <b> </b> <p> <a/href=tel:1> </a> <!-- --> 店名： 麵 \n \0 \ufdd1 \ufdd2 "
    "&#xfdd0; <a\thref=/1> \ufdd4 \ufdd5 \ufdd6 \ufdd7 <meta/content> <time/datetime> <link/type=xml>"
)


def read(html, content_type=None):
    return read_page(RawPage("http://blog.test/", html.encode(), content_type))


def body_lines(page):
    return page.text[len(page.title) :].split("\n")[1:] if page.text.strip() != page.title else []


def words(text):
    return " ".join(text.split())


def soup_of(html):
    soup = BeautifulSoup(html, "lxml")
    for unseen in soup(UNSEEN):
        unseen.extract()
    return soup


def element(tag, children):
    return f"<{tag} class='a'>{''.join(children)}</{tag}>"


texts = st.text("霧鹿麵舖號09ab ：\n\t\u3000\xa0<&>😀", max_size=8).map(escape)
phrases = st.recursive(
    texts
    | st.sampled_from(["<br>", "<!-- <p>舊 -->", "<script>a = '<p>舊'</script>", "<style>p {}</style>"]),
    lambda inner: st.builds(element, st.sampled_from(INLINE), st.lists(inner, max_size=3)),
    max_leaves=4,
)
documents = st.recursive(
    phrases | st.builds(element, st.sampled_from(["p", "h1", "h3"]), st.lists(phrases)),
    lambda inner: st.builds(element, st.sampled_from(BLOCKS), st.lists(inner, max_size=4)),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(documents, max_size=4).map("".join))
def test_lines_headings_and_furniture_agree_with_beautifulsoup(body):
    html = f"<html><body>{body}</body></html>"
    page, soup = read(html), soup_of(html)
    for block in soup([*BLOCKS, "p", "h1", "h3", "br"]):
        block.insert_before("¶")
        block.insert_after("¶")

    def lines_in(node):
        return [line for line in map(words, node.get_text().split("¶")) if line]

    def lines_at(start, end):
        return [line.strip() for line in page.text[start:end].split("\n") if line.strip()]

    assert lines_at(0, len(page.text)) == lines_in(soup)
    assert "\n\n" not in page.text and " \n" not in page.text and "\n " not in page.text
    assert [(lines_at(start, end), f"h{level}") for start, end, level in page.headings] == [
        (lines_in(node), node.name) for node in soup(["h1", "h3"]) if lines_in(node)
    ]
    assert [lines_at(*span) for span in page.furniture] == list(
        map(lines_in, soup(["footer", "nav", "aside"]))
    )


MISNESTED = (
    "<div> </div> <section> </section> <nav> </nav> <footer> </footer> <h2> </h2> <h3> </h3> <br> 麵 湯"
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(MISNESTED.split()), max_size=20).map("".join))
def test_misnested_blocks_end_where_a_browser_ends_them(html):
    page, tree = read(html), LexborHTMLParser(html)

    def texts_at(spans):
        return ["".join(page.text[start:end].split()) for start, end, *_ in spans]

    assert texts_at(page.furniture) == [node.text() for node in tree.css(":is(nav,footer)")]
    assert texts_at(page.headings) == [node.text() for node in tree.css(":is(h2,h3)") if node.text()]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*MISNESTED.split(), "<td>", "<tr><th>", "</tr><td>"]), max_size=20).map("".join)
)
def test_what_is_left_open_in_a_cell_ends_where_a_browser_ends_it(cells):
    html = f"<div><table><tr><td>{cells}</table>茶"
    page = read(html)
    assert ["".join(page.text[start:end].split()) for start, end in page.furniture] == [
        node.text() for node in LexborHTMLParser(html).css(":is(nav,footer)")
    ]


@pytest.mark.parametrize(
    "html",
    [
        "<ul><li><h2>麵</li><li>湯</ul>",
        "<table><tr><td><h2>麵</td><td>湯</table>",
        "<table><tr><td><h2>麵<td>湯</table>",
        "<table><tr><td><h2>麵</tr><tr><td>湯</table>",
        "<ul><li><div><table><tr><td><h2></li></div>麵</table>湯",
        "<h2>麵</h2><div><select><option>茶</div>湯",
        "<h2>麵</h2><select><option>茶<input name=q>湯",
        "<h2>麵</h2><svg><text>茶</text><p>湯",
        "<head><noscript>茶</head><h2>麵<svg/></h2>湯<template><h1>茶",
    ],
)
def test_an_element_left_open_takes_no_more_than_its_own(html):
    page = read(html)
    assert (page.text, page.headings) == ("\n麵\n湯", [(1, 2, 2)])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS.split(" ")), max_size=25).map("".join))
def test_every_span_lies_in_the_text_whatever_the_markup(html):
    page = read(html)
    spans = [heading[:2] for heading in page.headings] + page.furniture + [f.value for f in page.fields]
    spans += [(at, at) for at, _ in page.links] + list(pairwise(page.link_edges))
    assert all(0 <= start <= end <= len(page.text) for start, end in spans)
    assert page.text.startswith(page.title)
    assert "\0" not in page.text


@pytest.mark.parametrize("path", sorted(SITES.rglob("*.html")), ids=lambda path: path.name)
def test_no_text_of_a_sample_page_is_lost_or_added(path):
    html = path.read_text("utf-8")
    page = read(html, "text/html; charset=utf-8")
    end = page.json_ld[0][0][0] if page.json_ld else None
    assert "".join(page.text[len(page.title) : end].split()) == "".join(soup_of(html).get_text().split())


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title> 霧鹿麵舖\n&amp; 小菜 </title><p>湯", "霧鹿麵舖 & 小菜"),
        ('<meta property="og:title" content="霧鹿麵舖"><p>湯', "霧鹿麵舖"),
        ("<svg><title>搜尋</title></svg><p>湯", ""),
    ],
)
def test_the_title_is_the_first_line(html, title):
    page = read(html)
    assert (page.title, page.text) == (title, f"{title}\n湯")


def test_inline_markup_does_not_split_an_address():
    page = read("<p><b>台北市</b><span>大安區</span>復興南路二段<a href=/>148</a>巷9&#34399;</p><p>公休")
    assert body_lines(page) == [ADDRESS, "公休"]


def test_characters_of_no_width_do_not_split_an_address():
    page = read("<p>&#8234;台北市\u2060大安區復興南路二段148&zwnj;巷9&shy;號&#8236;&lrm;<p>👨&zwj;🍳")
    assert body_lines(page) == [ADDRESS, "👨\u200d🍳"]


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        (f"地址：<del>台北市中山區伊通街66號</del> {ADDRESS}", [f"地址： {ADDRESS}"]),
        ("伊通街<S><b>6號</b></S>66號", ["伊通街66號"]),
        ("<s>伊通街66號</s>已在3月15號歇業", ["伊通街66號已在3月15號歇業"]),
        ("<s>伊通街66號</s>搬到伊通街9號", ["伊通街66號搬到伊通街9號"]),
        ("<strike>伊通街66號</strike>歇業<br>伊通街9號", ["伊通街66號歇業", "伊通街9號"]),
        ("<del>霧鹿麵舖</del>伊通街66號<s>伊通街9號", ["霧鹿麵舖伊通街66號伊通街9號"]),
    ],
)
def test_struck_text_is_dropped_only_where_an_address_is_put_right(html, lines):
    assert body_lines(read(html)) == lines


def test_the_map_of_an_amp_page_is_kept():
    assert read("<p>湯<amp-iframe src=/maps/1></amp-iframe>").links == [(2, "/maps/1")]


def test_only_preformatted_text_keeps_its_line_breaks():
    page = read("<p>湯\n麵</p><pre>店名\n<a href=tel:02>電話\n</a><pre>地\n址</pre></pre>")
    assert body_lines(page) == ["湯 麵", "店名", "電話", "地", "址"]
    assert page.links == [(page.text.index("電話"), "tel:02")]


def test_a_map_link_adds_no_white_space():
    page = read("<p>見 <a href=//maps.google.com/> 地圖 </a> 。<iframe src=/maps/1></iframe> <p>湯")
    assert body_lines(page) == ["見 地圖 。", "湯"]


@pytest.mark.parametrize("tag", ['<meta name="a">', "<META charset=utf-8>"])
def test_a_page_may_be_cut_short_anywhere_in_a_tag(tag):
    assert {read(f"<p>湯{tag[:cut]}").text for cut in range(3, len(tag))} == {"\n湯"}


def test_plain_text_is_not_read_as_markup():
    assert body_lines(read("a <b> c\r\n\r\n d &amp;\re", "text/plain")) == ["a <b> c", "d &amp;", "e"]


def test_decomposed_accents_and_look_alike_ideographs_are_composed():
    assert body_lines(read("<p>霧鹿 Cafe\u0301<p>中山\uf9371號")) == ["霧鹿 Caf\xe9", "中山路1號"]


def test_a_footer_is_read_and_marked():
    page = read(f"<main>湯</main><footer><p>霧鹿麵舖</p><p>{ADDRESS}</p></footer>")
    assert [page.text[start:end] for start, end in page.furniture] == [f"霧鹿麵舖\n{ADDRESS}"]


def test_map_links_feeds_and_the_sites_name_are_kept():
    page = read(
        '<meta property="og:site_name" content="巷口筆記"><link type="application/rss+xml" href="/rss">'
        '<p><a href="/sitemap">索引</a><p><a href="https://maps.app.goo.gl/x">地圖</a>'
        '<p>終<iframe src="https://www.google.com/maps/embed?pb=1">無法顯示</iframe>'
    )
    assert (page.site_name, page.feeds, body_lines(page)) == ("巷口筆記", ["/rss"], ["索引", "地圖", "終"])
    assert [(page.text[at:], link[:16]) for at, link in page.links] == [
        ("地圖\n終", "https://maps.app"),
        ("", "https://www.goog"),
    ]


@pytest.mark.parametrize(
    ("html", "links"),
    [
        ("上一篇 <a class=a href='/1'> 霧鹿<b>麵舖</b> </a> 與<A HREF=2>湯</A>", ["霧鹿麵舖", "湯"]),
        ("<a href=/1>麵</a><a href=/hotel>湯</a><a href=/3><img src=a></a>", ["麵", "湯"]),
        ("<a href=/1><div><h3>霧鹿麵舖</h3><p>新開幕</div></a><p>湯", ["霧鹿麵舖\n新開幕"]),
        ("<p><a href=/1>麵<p>湯<a name=a>飯</a><p><a href=/2>茶<p>粥", ["麵", "茶"]),
        ("<a href=mail.html>麵<p>湯<a href=tel:02>飯</a>", ["麵"]),
        ("<a href=#a>麵</a><a href='javascript:a()'>湯</a><a href=''>飯</a><a data-href=/1>茶</a>", []),
        ("<a href=tel:02>麵</a><a href=mailto:a@a.test>湯</a><a href=//maps.google.com/?q=1>飯</a>", []),
    ],
)
def test_the_text_of_a_link_to_a_page_is_known(html, links):
    page = read(f"<title>巷口筆記</title>{html}")
    spans = dict.fromkeys(filter(None, map(page.link_at, range(len(page.text) + 1))))
    assert [page.text[start:end] for start, end in spans] == links


@pytest.mark.parametrize(
    "html",
    [
        f"<p>店名：霧鹿麵舖<br>地址: {ADDRESS}",
        f"<p>【店名】霧鹿麵舖<p>【地址】{ADDRESS}",
        f"<table><tr><th>店名<td>霧鹿麵舖<tr><th>地址<td>{ADDRESS}</table>",
        f"<dl><dt>店名：<dd>霧鹿麵舖<dt>Address<dd>{ADDRESS}</dl>",
        f"<p>餐廳名稱：霧鹿麵舖地址：{ADDRESS}",
    ],
)
def test_labelled_fields(html):
    page = read(html)
    found = [(field.kind, page.text[slice(*field.value)]) for field in page.fields]
    assert found == [("name", "霧鹿麵舖"), ("address", ADDRESS)]


def test_a_label_may_open_the_title():
    assert [field.kind for field in read("<title>Tel: 02</title>noodles").fields] == ["phone"]


def test_a_word_in_prose_labels_nothing():
    assert read("<p>我忘了這家的地址<p>Hotel: 很遠").fields == []


@pytest.mark.parametrize(
    "address",
    [
        f'"{ADDRESS}"',
        f'["{ADDRESS}"]',
        '{"addressRegion": "大安區", "addressLocality": "台北市", "streetAddress": "復興南路二段148巷9號"}',
        f'{{"addressRegion": "台北市", "streetAddress": "{ADDRESS}\n"}}',
    ],
)
def test_a_json_ld_place_becomes_a_line(address):
    script = f'{{"@graph": [{{"name": "巷口筆記"}}, {{"name": "霧鹿\\u0000麵舖", "address": {address}}}]}}'
    page = read(f'<script type="application/ld+json">{script}</script><p>湯')
    [((start, end), thing)] = page.json_ld
    assert (page.text[start:end], thing["name"]) == (f"霧鹿麵舖\t{ADDRESS}", "霧鹿麵舖")


@pytest.mark.parametrize(
    "wrapper", ["//<![CDATA[\n%s\n//]]>", "/* <![CDATA[ */%s/* ]]> */", "<![CDATA[%s]]>"]
)
def test_json_ld_may_be_wrapped_for_xhtml(wrapper):
    script = wrapper % f'[{{"name": "霧鹿麵舖", "address": "{ADDRESS}"}}]'
    assert body_lines(read(f'<script type="application/ld+json">{script}</script><p>湯'))[1:] == [
        f"霧鹿麵舖\t{ADDRESS}"
    ]


@pytest.mark.parametrize("script", ['{"address": "', "[" * 5000, "7", '{"address": {"streetAddress": 7}}'])
def test_broken_json_ld_is_passed_over(script):
    page = read(f'<script type="application/ld+json">{script}</script><p>湯')
    assert (page.json_ld, body_lines(page)) == ([], ["湯"])


@pytest.mark.parametrize(
    ("opening", "encoding", "content_type"),
    [
        ('<meta charset="big5">', "cp950", None),
        ("", "cp950", "text/html; charset=Big5"),
        ("", "cp950", None),
        ('<meta charset="big5">', "utf-8-sig", None),
        ("", "utf-16", None),
    ],
)
def test_other_encodings_read_as_utf_8_does(opening, encoding, content_type):
    html = f"<title>霧鹿麵舖</title><p>老闆許先生的碁盤麵，今天開幕。<p>地址：{ADDRESS}"
    raw = RawPage("http://blog.test/", (opening + html).encode(encoding), content_type)
    assert read_page(raw) == read(html)
