"""Who is calling. Routes say whom they admit in their signatures."""

import hmac
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from activities.config import Config
from activities.services.team.accounts import Accounts
from activities.services.team.sign_in import SignIn
from activities.services.team.talk_tokens import TalkTokens
from domain.errors import Forbidden, Unauthenticated
from domain.team.operators import API, Operator, TalkToken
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
    if _presents(credentials, config.talk_token) or await _limited_token(request, credentials):
        raise Forbidden("wrong_token", "A talk token opens only the three talking routes.")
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


async def talk_token_contexts(request: Request, credentials: Credentials) -> list[str] | None:
    """Admits the API token or a talk token, and reads no body. None stands for every context."""
    config = services_of(request)[Config]
    if _presents(credentials, config.api_token) or _presents(credentials, config.talk_token):
        return None
    if limited := await _limited_token(request, credentials):
        return limited.contexts
    await reader(request, credentials)
    raise Forbidden("wrong_token", "This needs the API token or a talk token.")


async def talker(request: Request, credentials: Credentials) -> None:
    """One who may talk in the context that the body names."""
    if (contexts := await talk_token_contexts(request, credentials)) is None:
        return
    try:
        is_theirs = (await request.json())["id_context"] in contexts
    except (ValueError, LookupError, TypeError):
        is_theirs = False
    if not is_theirs:
        raise Forbidden(
            "wrong_context", f"This token talks only in: {', '.join(contexts)}. Name one as id_context."
        )


async def _limited_token(request: Request, credentials: Credentials) -> TalkToken | None:
    return await services_of(request)[TalkTokens].with_token(credentials.credentials) if credentials else None


Person = Annotated[Operator, Depends(_operator)]
Admin = Annotated[Operator, Depends(admin_only)]
