import pytest

from pipelines.errors import PageRefusedError
from pipelines.pages.reader import read_page
from pipelines.records import RawPage

PROSE = "<p>霧鹿麵舖今天開幕，老闆說牡丹蝦每天現撈。"
SHOP = f"{PROSE}<p>地址：台北市大安區復興南路二段148巷9號"


def read(body, declared=None):
    return read_page(RawPage("http://blog.test/", body, declared and f"text/html; charset={declared}"))


@pytest.mark.parametrize("number", ["9", "９", "九", "9 ", "<b>9</b>"])
@pytest.mark.parametrize(
    ("codec", "declared", "reason"),
    [
        ("cp950", "utf-8", "written in Big5 but read as utf-8"),
        ("cp950", "iso-8859-1", "written in Big5 but read as cp1252"),
        ("cp950", "gb2312", "written in Big5 but read as gbk"),
        ("utf-8", "big5", "written in UTF-8 but read as big5"),
        ("utf-8", "iso-8859-1", "written in UTF-8 but read as cp1252"),
        ("utf-16-le", None, "written in UTF-16 but read as"),
    ],
)
def test_a_page_that_the_wrong_charset_robs_of_its_address_is_refused(codec, declared, reason, number):
    with pytest.raises(PageRefusedError, match=reason):
        read(SHOP.replace("9", number).encode(codec), declared)


@pytest.mark.parametrize("codec", ["utf-8", "big5"])
@pytest.mark.parametrize("html", [SHOP, PROSE])
def test_stray_bytes_cost_a_page_nothing_else(html, codec):
    page = read(b"<p>\xff \xb8 </p>" + html.encode(codec), codec)
    assert page.text == "\n\ufffd \ufffd" + read(html.encode()).text


def test_stray_bytes_with_no_declaration_are_named():
    with pytest.raises(PageRefusedError, match="bad bytes and no declaration"):
        read(b"<p>\xff</p>" + SHOP.encode())
