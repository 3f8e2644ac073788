"""Operators' accounts and availability, and gateways' tokens."""

from datetime import datetime
from typing import Annotated, Self

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from activities.services.team.accounts import Accounts, OperatorChange, OperatorForm, Password
from activities.services.team.availability import Availabilities, AvailabilityChange, Presence, TeamStatus
from activities.services.team.sign_in import SignIn
from activities.services.team.talk_tokens import TalkTokenForm, TalkTokens
from domain.team.operators import Account, Operator
from starters.http import reports
from starters.http.auth import Admin, Credentials, Person, Reader
from starters.http.injection import Uses
from starters.http.paging import Page

accounts = APIRouter(prefix="/api/admin/operators", tags=["Administration"])
talk_tokens = APIRouter(prefix="/api/admin/talk_tokens", tags=["Administration"])
router = APIRouter()


class OperatorView(Operator):
    has_password: bool
    has_token: bool

    @classmethod
    def of(cls, account: Account) -> Self:
        return cls(
            **account.model_dump(include=set(Operator.model_fields)),
            has_password=bool(account.password_hash),
            has_token=bool(account.token_hash),
        )


class TalkTokenView(TalkTokenForm):
    created_at: datetime


class Token(BaseModel):
    token: str


class NewPassword(BaseModel):
    current: str = Field(max_length=256)
    new: Password


@accounts.get("")
async def list_operators(_: Admin, accounts: Uses[Accounts]) -> Page[OperatorView]:
    return Page(items=[OperatorView.of(account) for account in await accounts.all_operators()])


@accounts.post("")
async def put_operator(
    form: OperatorForm,
    _: Admin,
    accounts: Uses[Accounts],
    replace: Annotated[bool, Query(description="With false, a name that is taken gets a 409")] = True,
) -> Token:
    """Create or replace an operator. The token is shown only here."""
    return Token(token=await accounts.put_operator(form, replace=replace))


@accounts.patch("/{name}")
async def change_operator(
    name: str, change: OperatorChange, admin: Admin, accounts: Uses[Accounts]
) -> OperatorView:
    return OperatorView.of(await accounts.change(admin, name, change))


@accounts.post("/{name}/token")
async def renew_token(name: str, _: Admin, accounts: Uses[Accounts]) -> Token:
    """The old token stops working."""
    return Token(token=await accounts.renew_token(name))


@accounts.post("/{name}/revoke", status_code=204)
async def revoke_operator(name: str, admin: Admin, accounts: Uses[Accounts]) -> None:
    """End the token, the password and every sign-in. The account stays; its sessions return to the queue."""
    await accounts.revoke(admin, name)


@accounts.delete("/{name}", status_code=204)
async def remove_operator(name: str, admin: Admin, accounts: Uses[Accounts]) -> None:
    """Their open sessions return to the queue."""
    await accounts.remove(admin, name)


@router.post("/api/me/password", status_code=204, tags=["Team"])
async def change_own_password(body: NewPassword, operator: Person, sign_in: Uses[SignIn]) -> None:
    """It ends every sign-in of the caller."""
    await sign_in.change_password(operator, body.current, body.new)


@router.get("/api/me/availability", tags=["Team"])
async def get_availability(operator: Person, availabilities: Uses[Availabilities]) -> Presence:
    return await availabilities.of(operator)


@router.put("/api/me/availability", tags=["Team"])
async def set_availability(
    body: AvailabilityChange, operator: Person, credentials: Credentials, availabilities: Uses[Availabilities]
) -> Presence:
    """Set with a token, it lasts. Set in the console, it ends soon after the last tab closes."""
    return await availabilities.change(operator, body, lapses=credentials is None)


@router.get("/api/teams", tags=["Team"])
async def list_teams(caller: Reader, availabilities: Uses[Availabilities]) -> Page[TeamStatus]:
    """Each team's queue and members."""
    return Page(items=await availabilities.teams(caller))


@talk_tokens.get("")
async def list_talk_tokens(_: Admin, tokens: Uses[TalkTokens]) -> Page[TalkTokenView]:
    return Page(items=[TalkTokenView.model_validate(vars(each)) for each in await tokens.all()])


@talk_tokens.post("", status_code=201)
async def add_talk_token(form: TalkTokenForm, _: Admin, tokens: Uses[TalkTokens]) -> Token:
    """A token for the talking routes of these contexts only. It is shown only here."""
    return Token(token=await tokens.add(form))


@talk_tokens.delete("/{name}", status_code=204)
async def remove_talk_token(name: str, _: Admin, tokens: Uses[TalkTokens]) -> None:
    await tokens.remove(name)


router.include_router(talk_tokens)
router.include_router(accounts)
router.include_router(reports.router)
