"""Operators' accounts and tokens."""

import asyncio
import hashlib
import hmac
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from pwdlib import PasswordHash
from pydantic import BaseModel, Field

from activities.adapters.redis.live import RESYNC, SESSIONS, Live
from activities.adapters.store.team.accounts import AccountStore
from activities.adapters.store.team.workloads import Workloads
from activities.adapters.table.port import ConditionFailed
from activities.services.team.assignment import Assigner
from domain.conversation.commands import EXTERNAL, PHONE, SYSTEM
from domain.errors import Conflict, Invalid, NotFound, TimedOut, Unavailable
from domain.playbook.validation import Address
from domain.team.operators import API, NAME, Account, Operator, Role

Password = Annotated[str, Field(min_length=10, max_length=256)]

# A hash takes 64 MB and a core. On a thread of their own, a flood of them starves nothing else.
_hashing = ThreadPoolExecutor(1, "passwords")


class OperatorForm(Operator):
    name: Annotated[str, Field(pattern=NAME)]
    email: Address | None = None
    password: Password | None = None


class OperatorFacts(BaseModel):
    role: Role = "operator"
    email: Address | None = None
    contexts: list[str] | None = Field(default=None, description="Null means every context")


class OperatorChange(OperatorFacts):
    """What is left out stays as it is."""

    was: OperatorFacts = Field(default=OperatorFacts(), description="A 409 if one of these is no longer so")
    password: Password | None = Field(default=None, description="A new one ends every sign-in")


@dataclass
class Accounts:
    account_store: AccountStore
    assigner: Assigner
    live: Live
    workloads: Workloads

    async def put_operator(self, form: OperatorForm, *, replace: bool = True) -> str:
        """Create or replace an operator. Returns their new token, which is stored only as a hash."""
        if form.name in (EXTERNAL, PHONE, SYSTEM, API.name):
            raise Invalid("reserved_name", f"The name {form.name!r} is taken by a built-in operator.")
        token = new_token(form.name)
        account = Account(
            **form.model_dump(exclude={"password"}), token_hash=token_hash(token), epoch=secrets.token_hex()
        )
        if form.password:
            account.password_hash = await _hash_password(form.password)
        try:
            await self.account_store.put(account, replace=replace)
        except ConditionFailed:
            raise Conflict("name_taken", f"There is already an operator named {form.name!r}.") from None
        await self._follow_up(account)
        return token

    async def all_operators(self) -> list[Account]:
        return await self.account_store.all()

    async def change(self, by: Operator, name: str, wanted: OperatorChange) -> Account:
        values = wanted.model_dump(exclude_unset=True, exclude={"password", "was"})
        if values.get("role", by.role) != by.role:
            _refuse_own(by, name)
        password_hash = wanted.password and await _hash_password(wanted.password)

        def edit(account: Account) -> None:
            for field in wanted.was.model_fields_set:
                if _unordered(getattr(account, field)) != _unordered(getattr(wanted.was, field)):
                    raise Conflict(
                        "operator_changed", f"Someone has changed the {field} of {name} meanwhile."
                    )
            for field, value in values.items():
                setattr(account, field, value)
            if password_hash:
                account.password_hash = password_hash
                account.epoch = secrets.token_hex()

        return await self._revise(name, edit)

    async def renew_token(self, name: str) -> str:
        token = new_token(name)
        await self._revise(name, lambda account: setattr(account, "token_hash", token_hash(token)))
        return token

    async def revoke(self, by: Operator, name: str) -> Account:
        """End the token, the password, every sign-in and the availability. The account stays."""

        def edit(account: Account) -> None:
            account.token_hash = account.password_hash = None
            account.epoch = secrets.token_hex()

        _refuse_own(by, name)
        return await self._revise(name, edit)

    async def remove(self, by: Operator, name: str) -> None:
        """The account goes last, since it is what leads to sessions that an outage kept from their queues."""
        await self.assigner.return_stranded(await self.revoke(by, name))
        await self.account_store.delete(name)

    async def with_token(self, token: str) -> Operator | None:
        account = await self.account_store.get(token.partition("~")[0])
        return (
            account if account and hmac.compare_digest(account.token_hash or "", token_hash(token)) else None
        )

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
        await self._follow_up(account)
        return account

    async def _follow_up(self, account: Account) -> None:
        # Open consoles check their sign-in, and what they may see.
        self.live.publish(SESSIONS, RESYNC)
        # An assignment that was decided under the old access is refused by the change of version.
        await self.workloads.change(account.name, False if account.is_revoked else None)
        # The access has ended whatever Temporal says, and the supervisor returns what is left.
        with suppress(TimedOut, Unavailable):
            await self.assigner.return_stranded(account)


def _unordered(value: object) -> object:
    return set(value) if isinstance(value, list) else value


def _refuse_own(by: Operator, name: str) -> None:
    if by.name == name:
        raise Conflict("own_account", "An admin cannot take their own access away. Ask another admin.")


def _unknown(name: str) -> NotFound:
    return NotFound("unknown_operator", f"There is no operator {name!r}.")


def new_token(name: str) -> str:
    return f"{name}~{secrets.token_urlsafe(32)}"


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


async def _hash_password(password: str) -> str:
    return await asyncio.wrap_future(_hashing.submit(PasswordHash.recommended().hash, password))
