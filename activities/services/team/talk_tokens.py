"""Tokens that talk in named contexts only, so that one client's gateway cannot reach another's."""

import hmac
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated

from pydantic import BaseModel, Field

from activities.adapters.store.team.accounts import TalkTokenStore
from activities.adapters.table.port import ConditionFailed
from activities.services.playbook.contexts import Contexts
from activities.services.team.accounts import new_token, token_hash
from domain.errors import Conflict, Invalid, NotFound
from domain.playbook.validation import Slug
from domain.team.operators import NAME, TalkToken

# No operator's name has a plus, so the two kinds of token cannot be taken for each other.
_PREFIX = "talk+"


class TalkTokenForm(BaseModel):
    name: Annotated[str, Field(pattern=NAME)]
    contexts: list[Slug] = Field(min_length=1, max_length=100)


@dataclass
class TalkTokens:
    contexts: Contexts
    store: TalkTokenStore

    async def add(self, form: TalkTokenForm) -> str:
        """The token, which is stored only as a hash."""
        for id in form.contexts:
            if not await self.contexts.playbook_for(id):
                raise Invalid("unknown_context", f"There is no context {id!r}.", context=id)
        token = new_token(_PREFIX + form.name)
        try:
            await self.store.add(
                TalkToken(**dict(form), token_hash=token_hash(token), created_at=datetime.now(UTC))
            )
        except ConditionFailed:
            raise Conflict("name_taken", f"There is already a talk token named {form.name!r}.") from None
        return token

    async def all(self) -> list[TalkToken]:
        return await self.store.all()

    async def remove(self, name: str) -> None:
        if not await self.store.get(name):
            raise NotFound("unknown_talk_token", f"There is no talk token {name!r}.")
        await self.store.delete(name)

    async def with_token(self, token: str) -> TalkToken | None:
        if not token.startswith(_PREFIX):
            return None
        stored = await self.store.get(token.removeprefix(_PREFIX).partition("~")[0])
        return stored if stored and hmac.compare_digest(stored.token_hash, token_hash(token)) else None
