"""Who is calling. Routes say whom they admit in their signatures."""

import hmac
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from activities.config import Config
from activities.services.team.accounts import Accounts
from activities.services.team.sign_in import SignIn
from domain.errors import Forbidden, Unauthenticated
from domain.team.operators import API, Operator
from starters.http.injection import services_of

SIGN_IN_COOKIE = "prosa_sign_in"

Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def _presents(credentials: Credentials, token: str) -> bool:
    return bool(
        token and credentials and hmac.compare_digest(credentials.credentials.encode(), token.encode())
    )


async def signed_in(request: Request) -> Operator:
    """The operator of a console. Any site can make a browser send its cookie, but none can read the token."""
    sign_in, secret = services_of(request)[SignIn], request.cookies.get(SIGN_IN_COOKIE, "")
    operator = await sign_in.operator_of(secret)
    if not operator:
        raise Unauthenticated("signed_out", "This sign-in has ended. Sign in again.")
    if request.method not in ("GET", "HEAD"):
        given = request.headers.get("X-CSRF-Token", "")
        if not hmac.compare_digest(given.encode(), sign_in.csrf_token(secret).encode()):
            raise Forbidden("csrf", "This request did not come from the console. Reload the page.")
    return operator


async def reader(request: Request, credentials: Credentials) -> Operator:
    config, accounts = services_of(request)[Config], services_of(request)[Accounts]
    if not credentials and SIGN_IN_COOKIE in request.cookies:
        return await signed_in(request)
    if _presents(credentials, config.api_token):
        return API
    if _presents(credentials, config.talk_token):
        raise Forbidden("wrong_token", "The talk token opens only the three talking routes.")
    if credentials and (operator := await accounts.with_token(credentials.credentials)):
        return operator
    raise Unauthenticated("unauthenticated", "Send a valid token as `Authorization: Bearer TOKEN`.")


# The API token, any operator's, or a console's sign-in.
Reader = Annotated[Operator, Depends(reader)]


async def _operator(caller: Reader) -> Operator:
    if caller is API:
        raise Forbidden("wrong_token", "This needs an operator's token: the API token cannot own a session.")
    return caller


async def admin_only(caller: Reader) -> Operator:
    if not caller.is_admin:
        raise Forbidden("admins_only", "This needs the API token or an admin's.")
    return caller


async def talker(request: Request, credentials: Credentials) -> None:
    """The API token or the talk token."""
    config = services_of(request)[Config]
    if _presents(credentials, config.api_token) or _presents(credentials, config.talk_token):
        return
    await reader(request, credentials)
    raise Forbidden("wrong_token", "This needs the API token or the talk token.")


Person = Annotated[Operator, Depends(_operator)]
Admin = Annotated[Operator, Depends(admin_only)]
