"""All that a web visitor is shown of their conversation. What is not named here never reaches them."""

from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel

from domain.messages import Author, Message
from domain.session import Session
from domain.states import SessionState

Status = Literal["bot", "waiting", "human", "closed", "email", "code"]

_STATUSES: dict[SessionState, Status] = {
    SessionState.HANDOFF_PENDING: "waiting",
    SessionState.HUMAN: "human",
}


class File(BaseModel):
    name: str
    is_image: bool


class Line(BaseModel):
    """It leaves out the operator's name, which is half of their sign-in."""

    id: str
    author: Author
    text: str
    at: AwareDatetime
    file: File | None = None

    @classmethod
    def of(cls, message: Message) -> Self:
        line = cls(id=str(message.id), author=message.author, text=message.text, at=message.at)
        if media := message.media:
            line.file = File(name=media.filename or media.kind, is_image=media.kind == "image")
        return line


class View(BaseModel):
    # `email` and `code` are what the gate of a private context is asking for.
    status: Status = "bot"
    lines: list[Line] = []
    choices: list[str] = []


def is_for_visitor(message: Message) -> bool:
    return message.author is not Author.NOTE


def view_of(session: Session | None, messages: list[Message]) -> View:
    view = View(lines=list(map(Line.of, messages)))
    if session:
        view.status = _STATUSES.get(session.state, "bot") if session.is_open else "closed"
        # The bot's files follow the question that they came with.
        said = [message for message in messages if not (message.media and message.author is Author.BOT)]
        view.choices = said[-1].choices if said and session.is_with_bot else []
    return view
