import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba import njit

from pipelines.pages import layout
from pipelines.pages.code_points import codes_of, text_of
from pipelines.pages.pruning import STACK_COLUMNS, _prune, prune
from pipelines.pages.reader import DATE_KEYS, FEED_TYPES
from pipelines.pages.tags import TAG_TABLE

FRAGMENTS = (
    "<|>|</|/|<p|<a |href=|</a>|<h1>|<nav>|</nav>|<svg>|<time>|<script|<title>|</title|<style>|<!--|--"
    "|<!|=|\"|'| |maps|ld+j|<meta |麵|<table>|<td>|</tr>|<rt>|<s>|</script>"
)
SHOWN = {layout.LINK: "[", layout.UNLINK: "]", layout.HEADINGS[0]: "{", layout.CLOSE: "}", ord("\f"): "¶"}
checked = njit(_prune.py_func, boundscheck=True)


@pytest.mark.parametrize(
    ("html", "pruned"),
    [
        ('<DIV class="a>b">\n <b>麵</b></DIV>', "¶麵¶"),
        ("<p class=a='b>麵<p title = 'a>b'>湯", "¶麵¶湯"),
        ("<!doctype html><!-- <p> -- > -->麵<!-->湯<?xml?>", "麵湯"),
        ("<script>a = '</p><style>'</SCRIPT >麵<style>p {}</style>", "麵"),
        (
            '<script type=application/ld+json>"<p>"</script>',
            '<script type=application/ld+json>"<p>"</script>',
        ),
        ("<a href=/about href=#>麵</a><a href='tel:02'>湯</a>", "[麵]<a href='tel:02'></a>湯"),
        ("<!-- 舊 --!>麵<!-- 舊! -!> -->湯", "麵湯"),
        ("<script><!-- write('<script></script>'); 舊 //--></script>麵", "麵"),
        ("<script><!-- 舊</script>麵<script><!-- --><script></script>湯", "麵湯"),
        ("<script src=/js/>舊</script>麵<iframe />舊</iframe>湯", "麵湯"),
        ("<script src='a'/>麵<script>舊</script><style/><select/><noscript/>湯", "麵湯"),
        ("<ruby>霧<rp>(<rt>ㄨˋ<rp>)<rb>鹿<rt><b>ㄌㄨˋ</b></ruby>麵<rt>ㄇ<p>湯", "霧鹿麵¶湯"),
        ("<video>無法播放</video><datalist><option>茶</datalist>麵<fieldset>湯", "麵¶湯"),
        ("<div><template></div><p>茶<table></template>麵", "¶麵"),
        ("<h1>麵", "¶{麵¶}"),
        ("<svg width=1 />湯<svg><style/>茶</svg>麵", "湯麵"),
        ("<title>1<b>2</title>", "<title>1<b>2</title>"),
        ("<shop-textarea>麵</shop-textarea>", "麵"),
        ("<meta name=viewport content=a><link rel=icon>麵", "麵"),
        ("1 < 2 <<b>p>", "1 &lt; 2 &lt;p>"),
        ('麵<p title="湯>', "麵"),
    ],
)
def test_what_is_kept(html, pruned):
    assert prune(html).translate(SHOWN) == pruned


@pytest.mark.parametrize(
    "tag",
    [
        *(f"<meta name={key.upper()}>" for key in (*DATE_KEYS, "og:title", "og:site_name")),
        *(f"<link type={kind}>" for kind in FEED_TYPES),
        "<iframe src=//www.openstreetmap.org/>",
    ],
)
def test_each_tag_that_the_reader_looks_for_has_a_hint(tag):
    assert prune(tag).startswith(tag)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS.split("|")), max_size=12).map("".join))
def test_no_markup_leads_outside_the_buffers(html):
    buffer, stack = np.empty(4 * len(html) + 1, np.int32), np.empty((13, STACK_COLUMNS), np.int64)
    length, *_ = checked(codes_of(html), TAG_TABLE, stack, np.zeros(len(TAG_TABLE), np.int64), buffer)
    assert text_of(buffer, length) == prune(html)
