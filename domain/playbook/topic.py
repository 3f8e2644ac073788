"""The subjects of a playbook, and what is asked about each."""

from typing import Any, Literal, Self

from pydantic import model_validator

from domain.playbook.validation import Authored, OneOrMore, Slug, Text, once, or_id, problem

FieldType = Literal[
    "text", "name", "integer", "number", "boolean", "choice", "date",
    "email", "phone", "cpf", "cnpj", "cep", "file",
]  # fmt: skip


class Field(Authored):
    """Something to ask the customer."""

    id: Slug
    """The name that the answer is stored under."""
    label: Text = ""
    """How the summary and the console name it. Defaults to the id."""
    ask: Text
    """The question."""
    type: FieldType = "text"
    """What counts as an answer, and its stored form."""
    options: OneOrMore[Text] = ()
    """The answers to a `choice`."""
    required: bool = True
    """With `false`, the customer may skip it."""

    @model_validator(mode="before")
    @classmethod
    def _label(cls, data: Any) -> Any:
        return or_id(data, "label")

    @model_validator(mode="after")
    def _options_fit_the_type(self) -> Self:
        if self.type == "choice" and len(self.options) < 2:
            raise problem("a choice needs at least two options", "type")
        if self.type != "choice" and self.options:
            raise problem("options need `type: choice`", "options")
        once("option", "options", (option.casefold() for option in self.options))
        return self


class Topic(Authored):
    """One subject of the portfolio."""

    id: Slug
    """The name that sessions record."""
    title: Text = ""
    """How it is offered to the customer. Defaults to the id."""
    examples: OneOrMore[Text] = ()
    """Ways in which customers bring it up."""
    questions: tuple[Field, ...] = ()
    """What to ask about it, in order."""

    @model_validator(mode="before")
    @classmethod
    def _title(cls, data: Any) -> Any:
        return or_id(data, "title")

    @model_validator(mode="after")
    def _ids_are_distinct(self) -> Self:
        once("field id", "questions", (field.id for field in self.questions))
        return self
