"""Puts the routes, the guards and the error pages together."""

import secrets
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.middleware.sessions import SessionMiddleware

from kaimu.console import access, api, backdrop, decisions, monitoring, operations, places, review
from kaimu.console.guard import Guard
from kaimu.console.rendering import refusal
from kaimu.console.state import Console, console_of
from pipelines.errors import KaimuError
from store.errors import StoreError
from workers.logs import Redactor

SESSION_SECONDS = 14 * 24 * 3600


def make_app(console: Console, address: str, port: int) -> FastAPI:
    # FastAPI's own documentation pages load scripts from a CDN.
    app = FastAPI(title="Kaimu", version=version("kaimu"), docs_url=None, redoc_url=None)
    app.state.console = console
    for pages in (access, operations, places, review, decisions, backdrop):
        app.include_router(pages.router, include_in_schema=False)
    app.include_router(api.router)
    app.include_router(monitoring.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (KaimuError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)

    # The last to be added is the first to see a request.
    app.add_middleware(BaseHTTPMiddleware, dispatch=access.admit)
    app.add_middleware(BaseHTTPMiddleware, dispatch=Guard(console.settings, address))
    app.add_middleware(
        SessionMiddleware,
        # Never stored, so a restart, as after a change of password, signs everyone out.
        secret_key=secrets.token_hex(),
        # Browsers share cookies between a host's ports.
        session_cookie=f"kaimu-{port}",
        max_age=SESSION_SECONDS,
    )
    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(request, error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        faults = (f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
        return refusal(request, 400, "; ".join(faults))
    message = Redactor(console_of(request).settings)(str(error))
    return refusal(request, 503 if isinstance(error, StoreError) else 400, message)
