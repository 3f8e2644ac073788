"""Signing in to the console."""

import asyncio
import hmac
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from activities.adapters.keyring import Keyring
from activities.adapters.redis.live import RESYNC, SESSIONS, Live
from activities.adapters.store.team.accounts import AccountStore, Attempts, SignIns
from activities.adapters.table.port import Table
from activities.config import Config
from activities.services.team.accounts import Accounts, OperatorChange
from domain.errors import Forbidden, TooMany, Unauthenticated
from domain.team.operators import Account, Operator

SIGN_IN_LASTS = timedelta(days=14)
LINK_LASTS = timedelta(days=1)
WRONG_PASSWORDS = 10
WINDOW_SECONDS = 15 * 60

_strangers_in_line = asyncio.Semaphore(32)


@dataclass
class SignIn:
    account_store: AccountStore
    accounts: Accounts
    config: Config
    keys: Keyring
    live: Live
    sign_ins: SignIns
    table: Table

    async def with_password(self, name: str, password: str, device: str) -> str:
        """The secret of a new sign-in.

        A browser that signed in under this name before shows its `device` mark and has attempts of its own,
        so that a stranger's guesses cannot lock the operator out.
        """
        if hmac.compare_digest(device.encode(), self.device_mark(name, device.partition(".")[0]).encode()):
            account = await self._attempt(("device", device), name, password)
        elif _strangers_in_line.locked():
            raise TooMany("too_many_attempts", "Too many attempts. Try again in a moment.", minutes=1)
        else:
            async with _strangers_in_line:
                account = await self._attempt(("name", name), name, password)
        if not account:
            raise Unauthenticated("wrong_password", "The name or the password is wrong.")
        return await self._issue("sign-in", account, SIGN_IN_LASTS)

    async def sign_in_link(self, name: str) -> str | None:
        """For `prosa dev`: for a day, it signs anyone in as this operator. A revoked one gets none."""
        account = await self.account_store.get(name)
        if not account or account.is_revoked:
            return None
        secret = await self._issue("sign-in link", account, LINK_LASTS)
        return f"{self.config.public_url.rstrip('/')}/console/link/{secret}"

    async def with_link(self, link: str) -> str:
        account = await self._holder("sign-in link", link)
        if not account:
            raise Unauthenticated("link_expired", "This link has expired. Restart `prosa dev` for a new one.")
        return await self._issue("sign-in", account, SIGN_IN_LASTS)

    async def operator_of(self, secret: str) -> Operator | None:
        return await self._holder("sign-in", secret) if secret else None

    async def sign_out(self, secret: str) -> None:
        await self.sign_ins.delete(self.keys.digest("sign-in", secret))
        self.live.publish(SESSIONS, RESYNC)

    async def change_password(self, operator: Operator, current: str, new: str) -> None:
        if not await self._attempt(("own", operator.name), operator.name, current):
            raise Forbidden("wrong_current_password", "The current password is wrong.")
        await self.accounts.change(operator, operator.name, OperatorChange(password=new))

    def csrf_token(self, secret: str) -> str:
        return self.keys.digest("csrf", secret)

    def device_mark(self, name: str, nonce: str | None = None) -> str:
        nonce = nonce or secrets.token_hex(8)
        return f"{nonce}.{self.keys.digest('device', name, nonce)}"

    async def _attempt(self, holder: tuple[str, str], name: str, password: str) -> Account | None:
        now = int(time.time())
        wait = WINDOW_SECONDS - now % WINDOW_SECONDS
        attempts = Attempts(self.table, self.keys.digest("attempts", *holder), now + wait)
        if not await attempts.charge(WRONG_PASSWORDS):
            minutes = wait // 60 + 1
            detail = f"Too many attempts. Try again in {minutes} min."
            raise TooMany("too_many_attempts", detail, retry_after=wait, minutes=minutes)
        account = await self.accounts.with_password(name, password)
        if account:
            await attempts.refund()
        return account

    async def _issue(self, purpose: str, account: Account, lasts: timedelta) -> str:
        secret = secrets.token_urlsafe(24)
        digest = self.keys.digest(purpose, secret)
        await self.sign_ins.put(digest, account, datetime.now(UTC) + lasts)
        return secret

    async def _holder(self, purpose: str, secret: str) -> Account | None:
        return await self.sign_ins.account(self.keys.digest(purpose, secret), datetime.now(UTC))
