"""The route of history."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from activities.config import Config
from activities.services.contacts.lookup import Address
from activities.services.conversation.history import History
from domain.addresses import canonical_email, canonical_phone, whatsapp_phone
from domain.errors import Invalid
from domain.messages import Origin
from domain.playbook.validation import Slug
from domain.states import SessionState
from starters.http.auth import Admin
from starters.http.conversation.views import ContactView, MessageView
from starters.http.injection import Uses

router = APIRouter(tags=["History"])


# A misspelt or empty filter must not be taken for none, which would mean everyone.
class ByAddress(BaseModel, extra="forbid", str_strip_whitespace=True, str_min_length=1):
    email: str | None = Field(default=None, max_length=256)
    phone: str | None = Field(default=None, max_length=256)
    wpp_lid: str | None = Field(default=None, max_length=256, description="A LID, a BSUID or a visitor id")

    def addresses(self, region: str) -> list[Address]:
        addresses = [Address("id", self.wpp_lid)] if self.wpp_lid else []
        if self.phone:
            # WhatsApp's numbers exist, whatever our numbering plans say.
            if not (phone := canonical_phone(self.phone, region) or whatsapp_phone(self.phone)):
                raise Invalid("invalid_phone", f"phone: {self.phone!r} is not a phone number")
            addresses.append(Address("phone", phone))
        if self.email:
            if not (email := canonical_email(self.email)):
                raise Invalid("invalid_email", f"email: {self.email!r} is not an e-mail address")
            addresses.append(Address("email", email))
        return addresses


class HistoryQuery(ByAddress):
    cursor: str | None = Field(default=None, min_length=0, max_length=4096)
    limit: int = Field(default=100, ge=1, le=1000)


class PastConversation(BaseModel):
    session_id: str
    state: SessionState
    contact: ContactView
    created_at: datetime
    messages: list[MessageView]


class HistoryView(BaseModel):
    whatsapp: list[PastConversation]
    web_email: list[PastConversation]
    web_phone: list[PastConversation]
    next: str | None


@router.get("/user_history/{id_context}")
async def user_history(
    _: Admin,
    history: Uses[History],
    config: Uses[Config],
    id_context: Slug,
    asked: Annotated[HistoryQuery, Query()],
) -> HistoryView:
    """One person's conversations or, with no address, everyone's. A 404 says why there are none."""
    if addresses := asked.addresses(config.default_region):
        page = await history.of_person(id_context, addresses, asked.limit, asked.cursor)
    else:
        page = await history.of_everyone(id_context, asked.limit, asked.cursor)
    by_origin: dict[str, list[PastConversation]] = {origin: [] for origin in Origin}
    for session, messages in sorted(page.entries, key=lambda entry: entry.session.created_at):
        by_origin[session.sender.origin].append(
            PastConversation(
                session_id=session.id,
                state=session.state,
                contact=ContactView.model_validate(vars(session.sender)),
                created_at=session.created_at,
                messages=[MessageView.of(message) for message in messages],
            )
        )
    return HistoryView(**by_origin, next=page.next)
