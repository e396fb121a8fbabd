"""Who may come in: people by the password, and machines by a bearer token."""

import secrets
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response
from fastapi.security.utils import get_authorization_scheme_param
from pydantic import SecretStr
from starlette.middleware.base import RequestResponseEndpoint

from kaimu.console.rendering import is_for_machines, own_address, redirect, refusal, render
from kaimu.console.state import Shared, console_of

#: Who decides, where there is no signing in.
ANONYMOUS = "console"
TOO_MANY_GUESSES = "Too many wrong attempts. Try again in a minute."
_OPEN_PATHS = ("/health", "/sign-in")

router = APIRouter()


async def admit(request: Request, call_next: RequestResponseEndpoint) -> Response:
    """Every path is closed unless it is named here."""
    settings, path = console_of(request).settings, request.scope["path"]
    is_locked = settings.console_password or settings.console_token
    if not is_locked or "name" in request.session or path in _OPEN_PATHS or path.startswith("/static/"):
        return await call_next(request)
    if not is_for_machines(request):
        back = own_address(request) if request.method == "GET" else "/"
        return redirect(request, f"/sign-in?{urlencode({'back': back})}")
    scheme, token = get_authorization_scheme_param(request.headers.get("authorization"))
    if _has_guessed_enough(request):
        return refusal(request, 429, TOO_MANY_GUESSES, {"Retry-After": "60"})
    if scheme.lower() == "bearer" and _knows(
        request, token, settings.console_token, settings.console_password
    ):
        return await call_next(request)
    return refusal(request, 401, "send `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"})


def reviewer_name(request: Request) -> str:
    return str(request.session.get("name", ANONYMOUS))


@router.get("/sign-in")
def sign_in_page(request: Request, back: str = "/") -> Response:
    return render(request, "sign_in.html", back=back)


@router.post("/sign-in")
async def sign_in(
    request: Request,
    console: Shared,
    name: Annotated[str, Form(max_length=60, pattern=r"\S")],
    password: Annotated[str, Form()],
    back: Annotated[str, Form()] = "/",
) -> Response:
    # No await from here on, so that guesses sent together are counted one by one.
    if _has_guessed_enough(request):
        return render(request, "sign_in.html", 429, back=back, name=name, fault=TOO_MANY_GUESSES)
    if not _knows(request, password, console.settings.console_password):
        return render(request, "sign_in.html", 403, back=back, name=name, fault="That is not the password.")
    request.session["name"] = name.strip()
    return redirect(request, back)


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    request.session.clear()
    return redirect(request, "/sign-in")


def _client(request: Request) -> str:
    return request.client.host if request.client else ""


def _has_guessed_enough(request: Request) -> bool:
    return console_of(request).guesses.are_spent(_client(request))


def _knows(request: Request, given: str, *accepted: SecretStr | None) -> bool:
    known = (secret.get_secret_value().encode() for secret in accepted if secret)
    if any(secrets.compare_digest(given.encode(errors="replace"), secret) for secret in known):
        return True
    console_of(request).guesses.count(_client(request))
    return False
