"""What an operator's requests about a session may hold."""

from collections.abc import Callable
from typing import Annotated, Self

from pydantic import (
    BaseModel,
    Field,
    FiniteFloat,
    Strict,
    StrictBool,
    StrictInt,
    ValidationError,
    WrapValidator,
    model_validator,
)

from domain.team.filters import LONGEST_LABEL, MOST_LABELS
from starters.http.conversation.talking import MAX_MESSAGE, Optional

Short = Annotated[str, Field(min_length=1, max_length=200)]


def _one_cause(value: object, check: Callable[[object], object]) -> object:
    """A union would give a cause for each of its types."""
    try:
        return check(value)
    except ValidationError:
        raise ValueError("give text of up to 4,096 characters, a number, true or false") from None


Given = Annotated[
    StrictBool | StrictInt | Annotated[FiniteFloat, Strict()] | Annotated[str, Field(max_length=4096)],
    WrapValidator(_one_cause),
]


class Reply(BaseModel):
    text: str = Field(default="", max_length=MAX_MESSAGE)
    template: Optional = None
    params: (
        dict[str, Annotated[str, Field(max_length=1024)]] | list[Annotated[str, Field(max_length=1024)]]
    ) = []
    message_id: Optional = Field(default=None, description="A repeat returns the first message again")

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if bool(self.text.strip()) == bool(self.template):
            raise ValueError("give either text or template")
        return self


class NoteBody(BaseModel):
    text: str = Field(min_length=1, max_length=MAX_MESSAGE)
    message_id: Optional = None


class Transfer(BaseModel):
    to: Short | None = Field(default=None, description="An operator")
    team: Short | None = Field(default=None, description="A team of the session's playbook")

    @model_validator(mode="after")
    def _goes_one_way(self) -> Self:
        if bool(self.to) == bool(self.team):
            raise ValueError("give either to or team")
        return self


class Closing(BaseModel):
    reason: Optional = None


class OwnersClosing(Closing):
    topic: Short | None = Field(
        default=None, description="Hand back to the bot, which goes on with this topic"
    )
    fields: dict[Short, Given] = Field(
        default={}, max_length=100, description="Answers that it need not ask for"
    )

    @model_validator(mode="after")
    def _fields_have_a_topic(self) -> Self:
        if self.fields and not self.topic:
            raise ValueError("fields need a topic")
        return self


class Labelling(BaseModel):
    labels: list[Annotated[str, Field(max_length=LONGEST_LABEL)]] = Field(max_length=MOST_LABELS)
