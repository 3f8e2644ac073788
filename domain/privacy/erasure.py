"""Whom an erasure takes. Its workflow and activities hand each other only random ids."""

from pydantic import AwareDatetime, BaseModel, Field

from domain.session import ConversationId, Session


def gave_email(session: Session, email: str) -> bool:
    """As a whole answer, so that `ana@example.com` never finds `ana@example.com.br`."""
    return any(str(value).casefold() == email.casefold() for value in session.progress.fields.values())


class ErasureRequest(BaseModel):
    id: str
    user: str | None = None
    contacts: list[str] = []
    # Public contacts at an address that has passed to another user, with the sessions from before that.
    in_part: dict[str, list[str]] = {}


class ContactData(BaseModel):
    """What one contact holds of the person."""

    contact: str
    contexts: list[str]
    sessions: list[str]
    # Another user has had this handset or browser too, and keeps what is theirs.
    shared: bool

    @property
    def gates(self) -> list[str]:
        """The threads of what was said before pairing."""
        return [str(ConversationId(context=context, contact=self.contact)) for context in self.contexts]


class ErasurePlan(BaseModel, validate_by_name=True, serialize_by_alias=True):
    request: ErasureRequest
    contacts: list[ContactData] = Field(alias="traces")
    # A shared contact's runs that started later hold nothing of the person.
    swept_at: AwareDatetime | None = None
