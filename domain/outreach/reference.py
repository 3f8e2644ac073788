"""How a conversation's commit and outbox name a scheduled message."""

from pydantic import AwareDatetime, BaseModel


class OutreachReference(BaseModel, frozen=True):
    id: str
    # The contact that it is stored with, who may since have been merged into another.
    contact: str
    context: str
    expires_at: AwareDatetime
