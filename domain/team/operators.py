"""Operators, and whoever else is calling their routes."""

from typing import Literal

from pydantic import AwareDatetime, BaseModel

from domain.records import Record

NAME = r"^[a-z0-9][a-z0-9_.-]{0,31}$"
Role = Literal["admin", "operator"]


class Operator(BaseModel):
    name: str
    role: Role = "operator"
    # Where their reminders go.
    email: str | None = None
    # None means every context.
    contexts: list[str] | None = None

    @property
    def is_admin(self) -> bool:
        return self.role == "admin"

    @property
    def sees_everything(self) -> bool:
        return self.is_admin or self.contexts is None

    def sees(self, context: str) -> bool:
        return self.sees_everything or context in (self.contexts or ())


class Account(Operator, Record):
    token_hash: str | None
    password_hash: str | None = None
    # A sign-in holds only under the epoch that it was made in. It is random, so a reused name inherits none.
    epoch: str
    changed_at: AwareDatetime | None = None

    @property
    def is_revoked(self) -> bool:
        return not (self.token_hash or self.password_hash)

    def can_answer(self, context: str) -> bool:
        """A revoked operator is handed no customer, and mailed about none."""
        return self.sees(context) and not self.is_revoked


class TalkToken(Record):
    """A gateway's token, which opens the talking routes of some contexts only."""

    name: str
    contexts: list[str]
    token_hash: str
    created_at: AwareDatetime


# The holder of the API token, who may read and administer but cannot own a session.
API = Operator(name="api", role="admin")
