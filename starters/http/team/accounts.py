"""Operators' accounts."""

from typing import Annotated, Self

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from activities.services.team.accounts import Accounts, OperatorChange, OperatorForm, Password
from activities.services.team.sign_in import SignIn
from domain.team.operators import Account, Operator
from starters.http import reports
from starters.http.auth import Admin, Person
from starters.http.injection import Uses
from starters.http.paging import Page

accounts = APIRouter(prefix="/api/admin/operators", tags=["Administration"])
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
    """End the token, the password and every sign-in. The account and its sessions stay."""
    await accounts.revoke(admin, name)


@accounts.delete("/{name}", status_code=204)
async def remove_operator(name: str, admin: Admin, accounts: Uses[Accounts]) -> None:
    """One who still owns open sessions gets a 409."""
    await accounts.remove(admin, name)


@router.post("/api/me/password", status_code=204, tags=["Team"])
async def change_own_password(body: NewPassword, operator: Person, sign_in: Uses[SignIn]) -> None:
    """It ends every sign-in of the caller."""
    await sign_in.change_password(operator, body.current, body.new)


router.include_router(accounts)
router.include_router(reports.router)
