"""The shapes of the API's answers. Rows take theirs from the public tables' queries, and so cannot drift."""

from typing import Any

from pydantic import BaseModel, Field, create_model
from sqlalchemy import Column, ColumnElement

from store.exports.filters import PlaceFilter
from store.exports.queries import Query, select_changes, select_evidence, select_places

_JSON_TYPES = {"aliases": list[str], "visit_times": dict[str, float], "previous": dict[str, Any]}


def _type_of(name: str, column: ColumnElement[Any]) -> Any:
    kind = _JSON_TYPES.get(name) or getattr(column.type, "impl_instance", column.type).python_type
    # The base map's tables are outer-joined.
    is_set = isinstance(column, Column) and not column.nullable and not name.startswith("base_")
    return kind if is_set else kind | None


def _row_model(title: str, query: Query, *, all_optional: bool = False) -> Any:
    types = {str(name): _type_of(name, column) for name, column in query.selected_columns.items()}
    fields: dict[str, Any] = {name: kind | None if all_optional else kind for name, kind in types.items()}
    return create_model(title, **fields)


def _page_model(title: str, row: Any, **fields: Any) -> Any:
    next_page = Field(description="The path of the next page, or null on the last.")
    return create_model(title, items=list[row], next=(str | None, next_page), **fields)


Place = _row_model("Place", select_places(PlaceFilter()))
PlacePage = _page_model(
    "PlacePage",
    Place,
    cursor=(int, Field(description="Where the change feed stood when this page was read.")),
)
EvidencePage = _page_model("EvidencePage", _row_model("Evidence", select_evidence(PlaceFilter())))
ChangePage = _page_model(
    "ChangePage",
    # A place that has been forgotten leaves its changes with little but their ids.
    _row_model("Change", select_changes(PlaceFilter()), all_optional=True),
    cursor=(int, Field(description="Keep this, and send it as `after` next time.")),
)


class Fault(BaseModel):
    detail: str
