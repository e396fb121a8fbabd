"""Says what someone may have meant by a name that is no county's."""

import difflib
import re

from pipelines.taiwan.regions import ENGLISH_NAMES, REGION_CODES

#: The other counties that became cities kept their stems.
_RENAMED = {"臺北縣": "新北市"}


def county_hint(text: str) -> str:
    """A district's county, the counties of nearly this name, or else all of them."""
    name = "".join(text.split()).replace("台", "臺")
    if name in _RENAMED:
        return f"did you mean {_RENAMED[name]}?"
    near = counties_in_english(text) or [county for county in REGION_CODES if county[:-1] == name]
    if not near and (holders := _counties_with_district(name)):
        return f"it is a district: did you mean {' or '.join(holders)}?"
    near = (
        near
        or [county for county in REGION_CODES if name.startswith(county[:-1])]
        or [county for county in REGION_CODES if _is_slip(name, county) or _is_slip(name, county[:-1])]
    )
    return f"did you mean {' or '.join(near)}?" if near else f"choose from {' '.join(REGION_CODES)}"


def counties_in_english(text: str) -> list[str]:
    """臺北市 for Taipei, Taipei City or Taipie; both of that name for Hsinchu."""
    stem = re.sub(r"[^a-z]|city|county", "", text.lower())
    by_stem: dict[str, list[str]] = {}
    for county, english in ENGLISH_NAMES.items():
        by_stem.setdefault(english.lower().replace(" ", ""), []).append(county)
    # Taiwan is one letter from Tainan.
    close = difflib.get_close_matches(stem, by_stem, 1, 0.8) if stem != "taiwan" else []
    return by_stem[close[0]] if close else []


def _counties_with_district(name: str) -> list[str]:
    # Imported late, so that only a mistake pays for loading the index.
    from pipelines.addresses.index import districts_by_county

    return [
        county
        for county, districts in districts_by_county().items()
        if any(
            name.removeprefix(county).removeprefix(county[:-1]) in (district, district[:-1])
            for district in districts
        )
    ]


def _is_slip(typed: str, name: str) -> bool:
    """One wrong character, after the first."""
    return len(typed) == len(name) and typed[0] == name[0] and sum(map(str.__ne__, typed, name)) == 1
