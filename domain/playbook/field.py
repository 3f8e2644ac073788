"""The step that asks."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import JsonValue, WithJsonSchema, model_validator

from domain.fields.choice import Choice
from domain.playbook.step import ExpressionText, Step
from domain.playbook.validation import OneOrMore, Slug, Text, checked_by, once, or_id, problem
from domain.steps.expressions import expression
from domain.steps.placeholders import Name

FieldType = Literal[
    "text", "name", "integer", "number", "boolean", "choice", "date", "time",
    "email", "phone", "cpf", "cnpj", "cep", "file",
]  # fmt: skip


def _compiles(pattern: str) -> None:
    try:
        re.compile(pattern)
    except (re.error, OverflowError) as error:
        raise ValueError(f"'{pattern}' is not a regular expression: {error}") from None


Limit = Annotated[Text, WithJsonSchema({"type": ["string", "number"]})]


class Field(Step):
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
    options_from: ExpressionText | None = None
    """An expression that gives a `choice` its options: texts, or `{id, label}`, of which the id is stored."""
    required: bool = True
    """With `false`, the customer may skip it."""
    min: Limit | None = None
    """The least number, or the earliest date or time. A date may be `today`."""
    max: Limit | None = None
    """The greatest number, or the latest date or time."""
    pattern: Annotated[Text, checked_by(_compiles)] | None = None
    """A regular expression that the whole answer must match."""

    @property
    def choices(self) -> tuple[Choice, ...]:
        return tuple(Choice(option, option) for option in self.options)

    def offering(self, choices: Sequence[Choice]) -> "Field":
        """This question, with the options that `options_from` gave."""
        labels, ids = tuple(it.label for it in choices), tuple(it.id for it in choices)
        keys: dict[str, Any] = {**dict(self), "options": labels, "ids": ids}
        return _LiveField.model_construct(**keys)

    def templates(self) -> dict[str, JsonValue]:
        return {"ask": self.ask}

    def inputs(self) -> Iterator[tuple[str, Name]]:
        yield from super().inputs()
        if self.options_from:
            yield from (("options_from", name) for name in expression(self.options_from).names)

    @model_validator(mode="before")
    @classmethod
    def _label(cls, data: Any) -> Any:
        return or_id(data, "label")

    @model_validator(mode="after")
    def _options_fit_the_type(self) -> Self:
        if self.options and self.options_from:
            raise problem("a choice has either `options` or `options_from`", "options_from")
        if self.type == "choice" and len(self.options) < 2 and not self.options_from:
            raise problem("a choice needs at least two options", "type")
        if self.type != "choice" and (self.options or self.options_from):
            raise problem("options need `type: choice`", "options" if self.options else "options_from")
        once("option", "options", (option.casefold() for option in self.options))
        return self


class _LiveField(Field):
    ids: tuple[str | int, ...]

    @property
    def choices(self) -> tuple[Choice, ...]:
        return tuple(map(Choice, self.ids, self.options))
