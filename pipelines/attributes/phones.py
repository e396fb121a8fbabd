"""Reads Taiwanese telephone numbers into E.164."""

import re
from functools import cache

from phonenumbers import PhoneMetadata

from pipelines.addresses.spelling import fold
from pipelines.taiwan.telephones import AREA_CODES, NATIONWIDE

_SEPARATOR = r"[-‐–—－ .()（）]"
_STARTS_NUMBER = r"(?<![\d/$-].)(?<!\d[:：.,].)"
#: A number with its area code, as it stands in unlabelled text. Literals lead, for `re` to skip to.
PHONE = re.compile(rf"(?:\+886|0{_STARTS_NUMBER}|０{_STARTS_NUMBER})(?:{_SEPARATOR}{{0,3}}\d){{8,10}}(?!\d)")
_DIGITS = re.compile(rf"\W{{0,4}}?(\+? ?[0-9](?:{_SEPARATOR}{{0,3}}[0-9]){{6,22}})")
_GROUP = re.compile("[0-9]+")


@cache
def _valid_number() -> re.Pattern[str]:
    """libphonenumber's own patterns. Matching them directly is some thirty times faster than its parser."""
    taiwan = PhoneMetadata.metadata_for_region("TW")
    kinds = (
        (taiwan.fixed_line, taiwan.mobile, taiwan.toll_free, taiwan.voip, taiwan.personal_number)
        if taiwan
        else ()
    )
    return re.compile("|".join(f"(?:{kind.national_number_pattern})" for kind in kinds if kind))


def read_phone(text: str, county: str | None) -> str | None:
    """The number with which the text begins, unless it is a landline in some other part of the country."""
    found = _DIGITS.match(fold(text[:48]))
    if not found:
        return None
    written = found[1]
    groups = _GROUP.findall(written)
    codes = AREA_CODES.get(county or "", ())
    if written[0] == "0":
        prefix = ""
    elif "".join(groups).startswith("886") and (written[0] == "+" or len(written) > 10):
        prefix, groups = "", _GROUP.findall(written.partition("886")[2])
    elif written[0] != "+" and codes:
        prefix = codes[0]
    else:
        return None
    number = _longest_valid(prefix, groups)
    return f"+886{number}" if number and (not codes or number.startswith(codes + NATIONWIDE)) else None


def _longest_valid(prefix: str, groups: list[str]) -> str | None:
    """Take whole groups of digits: what follows may be a second number, or the opening hours."""
    is_valid = _valid_number().fullmatch
    for count in range(len(groups), 0, -1):
        national = "".join(groups[:count]).removeprefix("0")
        if is_valid(prefix + national):
            return prefix + national
        # Writers often leave off just the 0 of the area code.
        if prefix and national.startswith(prefix) and is_valid(national):
            return national
    return None
