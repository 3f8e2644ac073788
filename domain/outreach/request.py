"""A first message as a caller asks for it."""

from typing import Annotated, Self

from pydantic import AwareDatetime, BaseModel, Field, StringConstraints, model_validator

from domain.fields import FieldValue
from domain.outreach.message import OutreachWording
from domain.playbook.model import Playbook
from domain.playbook.templates import fill_template

Short = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=256)]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4096)]
# Meta's limit for a template's whole body.
Param = Annotated[str, StringConstraints(max_length=1024)]
MOST_VALUES = 50


class FirstMessage(BaseModel, coerce_numbers_to_str=True):
    id_context: Short = Field(examples=["clinica"])
    message_id: Short | None = Field(default=None, description="A repeat returns the first answer again")
    text: Words | None = None
    template: Short | None = None
    params: dict[Short, Param] | list[Param] = Field(default={}, max_length=MOST_VALUES)
    account: Short | None = Field(default=None, alias="from", description="One of the context's numbers")

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if bool(self.text) == bool(self.template):
            raise ValueError("give either text or template")
        if self.params and not self.template:
            raise ValueError("params need a template")
        return self

    def wording(self, playbook: Playbook) -> OutreachWording:
        if not self.template:
            return OutreachWording(text=self.text)
        return OutreachWording(
            template=self.template, params=fill_template(playbook, self.template, self.params)[0].params
        )


class OutreachRequest(FirstMessage):
    phone: Short = Field(examples=["+5511955550101"])
    topic: Short | None = None
    fields: dict[Short, FieldValue] = Field(default={}, max_length=MOST_VALUES)
    send_at: AwareDatetime | None = Field(default=None, description="Now, if left out")
    expires_at: AwareDatetime | None = Field(default=None, description="A day after `send_at`, if left out")
    key: Short | None = Field(default=None, description="Replaces what is scheduled with this topic and key")


class StartRequest(FirstMessage):
    phone: Short | None = None
    session_id: Short | None = Field(default=None, description="An earlier session of the contact")

    @model_validator(mode="after")
    def _names_one_person(self) -> Self:
        if bool(self.phone) == bool(self.session_id):
            raise ValueError("give either phone or session_id")
        return self
