"""Refuses a page whose house numbers were lost to the wrong charset, where it would seem to have none."""

import re
from functools import cache

from pipelines.errors import PageRefusedError

BEFORE_DOOR_SIGN = "0123456789０１２３４５６７８９一二三四五六七八九十 >"
HOUSE_NUMBER = re.compile(f"[號号](?<=[{BEFORE_DOOR_SIGN}].)")
CODECS = {"UTF-8": "utf-8", "Big5": "big5", "UTF-16": "utf-16-le"}


@cache
def _house_number_in(codec: str) -> re.Pattern[bytes]:
    # A pattern that begins with a literal is many times quicker to search for.
    endings = (b"(?<=%s)" % re.escape(f"{before}號".encode(codec)) for before in BEFORE_DOOR_SIGN)
    return re.compile(b"%s(?:%s)" % (re.escape("號".encode(codec)), b"|".join(endings)))


def check_reading(body: bytes, encoding: str, source: str) -> None:
    """`source` is `body` as read in `encoding`."""
    if (encoding == "utf-8" and "\ufffd" not in source) or HOUSE_NUMBER.search(source):
        return
    for charset, codec in CODECS.items():
        if _house_number_in(codec).search(body):
            raise PageRefusedError(
                f"written in {charset} but read as {encoding}, from a wrong charset declaration "
                "or from bad bytes and no declaration"
            )
