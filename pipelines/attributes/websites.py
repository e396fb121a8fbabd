"""Tells a place's own website from its listings, social pages and reviews."""

import re

_URL = re.compile(
    r"(?:(https?://)|(?=www\.))((?:[a-z0-9-]{1,63}\.){1,6}[a-z]{2,12})(?![a-z0-9.@:-])([!#-'*-;=?-~]{0,300})",
    re.I,
)
_NOT_ITS_OWN = re.compile(
    r"(?:^|\.)(?:facebook|fb|instagram|threads|twitter|x|line|lin|youtube|youtu|tiktok|google|goo|g|bit|reurl|ppt|"
    r"pse|lihi\d?|tinyurl|linktr|pixnet|blogspot|xuite|imgur|ptt|wikipedia|tripadvisor|ubereats|foodpanda|inline|"
    r"eztable|booking|agoda|openrice)(?:\.[a-z]{2,4}){1,2}$"
)
_HOME_PAGE = re.compile(r"(?:/(?:[a-z]{2}(?:-[a-zA-Z]{2})?/?|index\.[a-z]{3,4})?(?![\w/?%#.-])|(?![/?]))")


def read_website(text: str, home_page_only: bool) -> str | None:
    """The http(s) address with which the text begins. A deeper link may be a directory's entry."""
    found = _URL.match(text.lstrip())
    if not found or _NOT_ITS_OWN.search(host := found[2].lower()):
        return None
    path = found[3].rstrip(".,;:!")
    if home_page_only and not _HOME_PAGE.match(found.string, found.start(3)):
        return None
    return f"{(found[1] or 'http://').lower()}{host}{path}"
