"""All that needs no sign-in: signing in and out, and the static files."""

import hmac
import secrets
from datetime import timedelta
from typing import Annotated

from fastapi import Form, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles

from activities.config import Config
from activities.services.team.sign_in import SIGN_IN_LASTS, SignIn
from domain.errors import Forbidden, ProsaError, TooMany, Unauthenticated
from starters.console.frame import SignedIn, page_router
from starters.console.rendering import FOLDER, render
from starters.http.auth import SIGN_IN_COOKIE
from starters.http.injection import Uses
from starters.http.problems import problem_of

FORM_COOKIE = "prosa_form"
DEVICE_COOKIE = "prosa_device"
YEAR = timedelta(days=365)

router = page_router()
_static = StaticFiles(directory=FOLDER / "static")

Typed = Annotated[str, Form(max_length=1024)]


@router.get("/static/{name:path}")
async def static_file(name: str, request: Request) -> Response:
    response = await _static.get_response(name, request.scope)
    # Checked each time, so that an upgrade never meets an old script.
    response.headers["Cache-Control"] = "no-cache"
    return response


@router.get("/sign-in")
async def sign_in_form(request: Request, config: Uses[Config], next: str = "") -> Response:
    return _form(request, config, next)


@router.post("/sign-in")
async def with_password(
    request: Request,
    sign_in: Uses[SignIn],
    config: Uses[Config],
    name: Typed = "",
    password: Typed = "",
    token: Typed = "",
    next: str = "",
) -> Response:
    name = name.strip().lower()
    try:
        # Or another site could sign this browser in to an account of its own choosing.
        if not token or not hmac.compare_digest(
            token.encode(), request.cookies.get(FORM_COOKIE, "").encode()
        ):
            raise Forbidden("stale_form", "This form has expired. Try again.")
        device = request.cookies.get(DEVICE_COOKIE, "")
        secret = await sign_in.with_password(name, password, device)
    except (Forbidden, TooMany, Unauthenticated) as refusal:
        return _form(request, config, next, name, refusal)
    response = _admit(config, secret, next)
    _set_cookie(response, config, DEVICE_COOKIE, sign_in.device_mark(name), YEAR)
    return response


@router.get("/link/{secret}")
async def with_link(secret: str, request: Request, sign_in: Uses[SignIn], config: Uses[Config]) -> Response:
    try:
        return _admit(config, await sign_in.with_link(secret), "")
    except Unauthenticated as refusal:
        return _form(request, config, "", refusal=refusal)


@router.post("/sign-out", status_code=204)
async def sign_out(_: SignedIn, request: Request, response: Response, sign_in: Uses[SignIn]) -> None:
    await sign_in.sign_out(request.cookies[SIGN_IN_COOKIE])
    response.delete_cookie(SIGN_IN_COOKIE)


def _form(
    request: Request, config: Config, next: str, name: str = "", refusal: ProsaError | None = None
) -> Response:
    token = request.cookies.get(FORM_COOKIE, "")
    token = token if token.isascii() and token.isalnum() else secrets.token_hex()
    status = problem_of(refusal).status if refusal else 200
    form = {"token": token, "next": next, "name": name, "refusal": refusal}
    response = render(request, "sign_in.html", status, is_dev=bool(config.dev_mail_url), **form)
    _set_cookie(response, config, FORM_COOKIE, token, YEAR)
    return response


def _admit(config: Config, secret: str, next: str) -> Response:
    response = RedirectResponse(next if next.startswith("/console") else "/console", 303)
    _set_cookie(response, config, SIGN_IN_COOKIE, secret, SIGN_IN_LASTS)
    return response


def _set_cookie(response: Response, config: Config, name: str, value: str, lasts: timedelta) -> None:
    # Lax, not Strict: the link in a handoff mail must open signed in.
    secure = config.public_url.startswith("https:")
    response.set_cookie(name, value, int(lasts.total_seconds()), secure=secure, httponly=True, samesite="lax")
