"""Turns templates into pages. All that a template prints is escaped, and no code here builds markup."""

import re
from collections.abc import Mapping
from datetime import datetime
from functools import cache, partial
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from kaimu.console.language import COOKIE, LANGUAGES, Language, language_of
from kaimu.console.marking import marked_passages
from kaimu.console.state import console_of
from pipelines.pages.dates import TAIWAN
from pipelines.taiwan.categories import CATEGORIES
from store.exports.filters import STATUSES
from store.places.edits import EDITABLE
from store.places.entries import address_from

YEAR_SECONDS = 365 * 24 * 3600
LONGEST_NEWS = 150
_WEB_URL = re.compile(r"https?://[^\s/]", re.IGNORECASE)
# Browsers read //host and /\host as another site, even with a tab in between.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")


@cache
def environment(language: Language) -> Environment:
    templates = Environment(
        loader=PackageLoader("kaimu.console"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals |= {
        "_": language.text,
        "language": language,
        "languages": LANGUAGES.values(),
        "editable": EDITABLE,
        "choices_of": {"status": STATUSES, "category": CATEGORIES},
    }
    templates.filters |= {
        "term": language.term,
        "message": language.message,
        "duration": language.duration,
        "since": language.since,
        "number": "{:,}".format,
        "percent": lambda share, digits=0: f"{share:.{digits}%}",
        "day": partial(_in_taiwan, layout="%Y-%m-%d"),
        "minute": partial(_in_taiwan, layout="%Y-%m-%d %H:%M"),
        "second": partial(_in_taiwan, layout="%H:%M:%S"),
        "passages": marked_passages,
        "address": address_from,
    }
    templates.tests["web_url"] = lambda url: bool(url and _WEB_URL.match(url))
    return templates


def render(request: Request, template: str, status: int = 200, /, **values: Any) -> Response:
    language, console = language_of(request), console_of(request)
    page = environment(language).get_template(template)
    html = page.render(
        path=request.scope["path"],
        here=partial(own_address, request),
        signed_in=request.session.get("name"),
        news=request.session.pop("news", None),
        settings=console.settings,
        **values,
    )
    response = HTMLResponse(html, status)
    if "lang" in request.query_params:
        response.set_cookie(COOKIE, language.code, YEAR_SECONDS, httponly=True)
    return response


def own_address(request: Request, path: str | None = None, /, **changes: object) -> str:
    """This page's address, or another's with the same query. A change to None removes a parameter."""
    changes = {"lang": None, **changes}
    kept = [(name, value) for name, value in request.query_params.multi_items() if name not in changes]
    query = urlencode([(name, value) for name, value in (*kept, *changes.items()) if value], safe=",")
    return quote(path or request.scope["path"]) + (f"?{query}" if query else "")


def redirect(request: Request, path: str, news: str | None = None, **values: object) -> Response:
    """Go to a page of the console, and say there what has been done."""
    if news:
        request.session["news"] = language_of(request).text(news, **values)[:LONGEST_NEWS]
    return RedirectResponse(path if _OWN_PATH.fullmatch(path) else "/", 303)


def is_for_machines(request: Request) -> bool:
    path: str = request.scope["path"]
    return path.startswith("/api/") or path in ("/metrics", "/openapi.json")


def refusal(
    request: Request, status: int, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    if is_for_machines(request):
        return JSONResponse({"detail": message}, status, headers)
    response = render(request, "error.html", status, status=status, fault=message)
    response.headers.update(headers or {})
    return response


def _in_taiwan(moment: datetime, layout: str) -> str:
    return moment.astimezone(TAIWAN).strftime(layout)
