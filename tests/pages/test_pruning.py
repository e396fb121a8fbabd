import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba import njit

from pipelines.pages.pruning import ROLE_TABLE, _prune, prune

FRAGMENTS = (
    "<|>|</|/|<p|<a |<a href=|</a>|<script|<title>|</title|<style>|<!--|--|<!|=|\"|'| |map|ld+|<meta |麵"
)
checked = njit(_prune.py_func, boundscheck=True)


@pytest.mark.parametrize(
    ("html", "pruned"),
    [
        ('<DIV class="a>b">\n <b>麵</b></DIV>', "\f<DIV>麵\f</DIV>"),
        ("<!doctype html><!-- <p> -- > -->麵<!-->湯<?xml?>", "麵湯"),
        ("<script>a = '</p><style>'</SCRIPT >麵<style>p {}</style>", "</SCRIPT>麵"),
        (
            '<script type="application/ld+json">"<p>"</script>',
            '<script type="application/ld+json">"<p>"</script>',
        ),
        ("<a href=/about>麵</a><a href='tel:02'>湯</a>", "\ufdd3麵\ufdd4</a><a href='tel:02'>湯</a>"),
        ("<svg width=1 /><svg><style/></svg>麵", "<svg/><svg></svg>麵"),
        ("<title>1<b>2</title>", "<title>1<b>2</title>"),
        ("<shop-textarea>麵</shop-textarea>", "麵"),
        ("1 < 2 <<b>p>", "1 &lt; 2 &lt;p>"),
        ('麵<p title="湯>', "麵"),
    ],
)
def test_what_is_kept(html, pruned):
    assert prune(html.encode()).decode() == pruned


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS.split("|")), max_size=12).map("".join))
def test_no_markup_leads_outside_the_buffers_or_splits_a_character(html):
    source = html.encode()
    buffer = np.empty(4 * len(source) + 2, np.uint8)
    length = checked(np.frombuffer(source, np.uint8), ROLE_TABLE, buffer)
    assert buffer[:length].tobytes().decode() == prune(source).decode()
