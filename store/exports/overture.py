"""A place in the fields of Overture Maps' place schema."""

import pyarrow as pa

from pipelines.taiwan.categories import CATEGORIES, HIERARCHIES
from pipelines.taiwan.regions import COUNTRY, REGION_CODES
from store.exports.reading import Row

_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())


def _texts(*names: str) -> dict[str, pa.DataType]:
    return dict.fromkeys(names, _TEXT)


_NAMES = pa.struct(
    {
        "primary": _TEXT,
        "common": pa.map_(_TEXT, _TEXT),
        "rules": pa.list_(pa.struct(_texts("variant", "language", "value"))),
    }
)
_SOURCE = pa.struct(
    {**_texts("property", "dataset", "license", "record_id", "update_time"), "confidence": pa.float64()}
)
#: `id`, `confidence`, `geometry` and `bbox` are Overture's too, and in the file already.
OVERTURE_FIELDS = {
    "names": _NAMES,
    "basic_category": _TEXT,
    "taxonomy": pa.struct({"primary": _TEXT, "hierarchy": _TEXTS, "alternates": _TEXTS}),
    "operating_status": _TEXT,
    "addresses": pa.list_(pa.struct(_texts("freeform", "locality", "postcode", "region", "country"))),
    "websites": _TEXTS,
    "phones": _TEXTS,
    "brand": pa.struct({"wikidata": _TEXT, "names": _NAMES}),
    "sources": pa.list_(_SOURCE),
}
# Overture has no word for a place that is yet to open.
_OPERATING_STATUS = {"open": "open", "moved": "open", "closed": "permanently_closed"}


def overture_fields(place: Row) -> Row:
    alternates = [{"variant": "alternate", "value": alias} for alias in place["aliases"]]
    return {
        "names": {"primary": place["name"], "rules": alternates or None},
        **_classification(place["category"]),
        "operating_status": _OPERATING_STATUS.get(place["status"]),
        "addresses": [_address(place)],
        "websites": place["website"] and [place["website"]],
        "phones": place["phone"] and [place["phone"]],
        "brand": place["brand"] and {"names": {"primary": place["brand"]}},
        "sources": [_source(place)],
    }


def _classification(category: str | None) -> Row:
    """A reviewer's own category is not one of Overture's."""
    if category is None or category not in CATEGORIES:
        return {}
    taxonomy = {"primary": category, "hierarchy": HIERARCHIES[category]}
    return {"basic_category": CATEGORIES[category].basic, "taxonomy": taxonomy}


def _address(place: Row) -> Row:
    return {
        "freeform": place["address"],
        "locality": place["district"],
        "region": REGION_CODES.get(place["county"]),
        "country": COUNTRY,
    }


def _source(place: Row) -> Row:
    return {
        # The empty JSON Pointer: this is the source of the whole feature.
        "property": "",
        "dataset": "kaimu",
        "record_id": place["source_url"],
        "update_time": f"{place['updated_at']:%Y-%m-%dT%H:%M:%SZ}",
        "confidence": place["confidence"],
    }
