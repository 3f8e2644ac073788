"""Operators' accounts and tokens."""

import asyncio
import hashlib
import hmac
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Annotated

from pwdlib import PasswordHash
from pydantic import BaseModel, Field

from activities.adapters.redis.live import RESYNC, SESSIONS, Live
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.team.accounts import AccountStore
from activities.adapters.table.port import ConditionFailed
from domain.conversation.commands import PHONE, SYSTEM
from domain.errors import Conflict, Invalid, NotFound
from domain.playbook.model import Address
from domain.team.operators import API, NAME, Account, Operator, Role

Password = Annotated[str, Field(min_length=10, max_length=256)]

# A hash takes 64 MB and a core. On a thread of their own, a flood of them starves nothing else.
_hashing = ThreadPoolExecutor(1, "passwords")


class OperatorForm(Operator):
    name: Annotated[str, Field(pattern=NAME)]
    email: Address | None = None
    password: Password | None = None


class OperatorChange(BaseModel):
    """What is left out stays as it is."""

    role: Role = "operator"
    email: Address | None = None
    contexts: list[str] | None = Field(default=None, description="Null means every context")
    password: Password | None = Field(default=None, description="A new one ends every sign-in")


@dataclass
class Accounts:
    account_store: AccountStore
    live: Live
    sessions: Sessions

    async def put_operator(self, form: OperatorForm, *, replace: bool = True) -> str:
        """Create or replace an operator. Returns their new token, which is stored only as a hash."""
        if form.name in (PHONE, SYSTEM, API.name):
            raise Invalid("reserved_name", f"The name {form.name!r} is taken by a built-in operator.")
        token = _new_token(form.name)
        account = Account(
            **form.model_dump(exclude={"password"}), token_hash=_hash(token), epoch=secrets.token_hex()
        )
        if form.password:
            account.password_hash = await _hash_password(form.password)
        try:
            await self.account_store.put(account, replace=replace)
        except ConditionFailed:
            raise Conflict("name_taken", f"There is already an operator named {form.name!r}.") from None
        return token

    async def all_operators(self) -> list[Account]:
        return await self.account_store.all()

    async def change(self, by: Operator, name: str, wanted: OperatorChange) -> Account:
        values = wanted.model_dump(exclude_unset=True, exclude={"password"})
        if values.get("role", by.role) != by.role:
            _refuse_own(by, name)
        password_hash = wanted.password and await _hash_password(wanted.password)

        def edit(account: Account) -> None:
            for field, value in values.items():
                setattr(account, field, value)
            if password_hash:
                account.password_hash = password_hash
                account.epoch = secrets.token_hex()

        return await self._revise(name, edit)

    async def renew_token(self, name: str) -> str:
        token = _new_token(name)
        await self._revise(name, lambda account: setattr(account, "token_hash", _hash(token)))
        return token

    async def revoke(self, by: Operator, name: str) -> None:
        """End the token, the password and every sign-in. The account and its sessions stay."""

        def edit(account: Account) -> None:
            account.token_hash = account.password_hash = None
            account.epoch = secrets.token_hex()

        _refuse_own(by, name)
        await self._revise(name, edit)

    async def remove(self, by: Operator, name: str) -> None:
        _refuse_own(by, name)
        if not await self.account_store.get(name):
            raise _unknown(name)
        if (await self.sessions.owned_by(name, limit=10))[0]:
            detail = f"{name} still owns open sessions. Reassign them first; revoking ends access at once."
            raise Conflict("owns_sessions", detail)
        await self.account_store.delete(name)
        self.live.publish(SESSIONS, RESYNC)

    async def with_token(self, token: str) -> Operator | None:
        account = await self.account_store.get(token.partition("~")[0])
        return account if account and hmac.compare_digest(account.token_hash or "", _hash(token)) else None

    async def with_password(self, name: str, password: str) -> Account | None:
        account = await self.account_store.get(name)
        if not (account and account.password_hash):
            # It takes as long, so that the time does not tell which names exist.
            await _hash_password(password)
            return None
        verify = PasswordHash.recommended().verify
        is_right = await asyncio.wrap_future(_hashing.submit(verify, password, account.password_hash))
        return account if is_right else None

    async def _revise(self, name: str, edit: Callable[[Account], object]) -> Account:
        account = await self.account_store.revise(name, edit)
        if not account:
            raise _unknown(name)
        # Open consoles check their sign-in, and what they may see.
        self.live.publish(SESSIONS, RESYNC)
        return account


def _refuse_own(by: Operator, name: str) -> None:
    if by.name == name:
        raise Conflict("own_account", "An admin cannot take their own access away. Ask another admin.")


def _unknown(name: str) -> NotFound:
    return NotFound("unknown_operator", f"There is no operator {name!r}.")


def _new_token(name: str) -> str:
    return f"{name}~{secrets.token_urlsafe(32)}"


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


async def _hash_password(password: str) -> str:
    return await asyncio.wrap_future(_hashing.submit(PasswordHash.recommended().hash, password))
