"""The step that asks."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, time, timedelta
from typing import Annotated, Any, Literal, Self

from pydantic import JsonValue, StringConstraints, TypeAdapter, WithJsonSchema, model_validator
from pydantic_core import SchemaError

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
    """In the engine that matches it, which takes linear time whatever a customer writes."""
    try:
        TypeAdapter(Annotated[str, StringConstraints(pattern=pattern)])
    except SchemaError as error:
        cause = str(error).rpartition("error: ")[2].strip()
        raise ValueError(f"'{pattern}' is not a regular expression that Prosa takes: {cause}") from None


def _date(text: str, today: date) -> str:
    if found := re.fullmatch(r"today *(?:([+-]) *(\d{1,5}))?", text.lower()):
        return (today + timedelta(days=int(found[1] + found[2]) if found[1] else 0)).isoformat()
    return date.fromisoformat(text).isoformat()


def _number(text: str, _: date) -> float:
    if not re.fullmatch(r"-?\d{1,15}(\.\d+)?", text):
        raise ValueError
    return float(text)


# For each type that has an order: how its limits are read, and an example.
_LIMITS: dict[str, tuple[Callable[[str, date], float | str], str]] = {
    "integer": (_number, "a number, such as 12"),
    "number": (_number, "a number, such as 2.5"),
    "date": (_date, "a date, such as 2030-01-31, today or today+30"),
    "time": (lambda text, _: f"{time.fromisoformat(text.zfill(5)):%H:%M}", "a time, such as 08:00"),
}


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
    """The least number, or the earliest date or time. A date may be `today` or `today+30`."""
    max: Limit | None = None
    """The greatest number, or the latest date or time."""
    pattern: Annotated[Text, checked_by(_compiles)] | None = None
    """A regular expression that the whole answer must match."""

    @property
    def choices(self) -> tuple[Choice, ...]:
        return tuple(Choice(option, option) for option in self.options)

    def bounds(self, today: date) -> tuple[float | str | None, float | str | None]:
        """`min` and `max`, in the form in which answers are stored."""
        low, high = (limit and _LIMITS[self.type][0](limit, today) for limit in (self.min, self.max))
        return low, high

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

    @model_validator(mode="after")
    def _limits_fit_the_type(self) -> Self:
        any_day = date(2000, 1, 1)
        limits = {key: limit for key, limit in (("min", self.min), ("max", self.max)) if limit}
        for key, limit in limits.items():
            if self.type not in _LIMITS:
                raise problem(f"`{key}` needs one of the types {', '.join(_LIMITS)}", key)
            read, example = _LIMITS[self.type]
            try:
                read(limit, any_day)
            except ValueError:
                raise problem(f"'{limit}' is not {example}", key) from None
        bounds: tuple[Any, Any] = self.bounds(any_day)
        are_alike = len({"today" in limit.lower() for limit in limits.values()}) == 1
        if len(limits) == 2 and are_alike and bounds[0] > bounds[1]:
            raise problem("`max` is less than `min`, so no answer would do", "max")
        if self.pattern and self.type in ("boolean", "choice", "file"):
            raise problem(f"a {self.type} takes no `pattern`", "pattern")
        return self


class _LiveField(Field):
    ids: tuple[str | int, ...]

    @property
    def choices(self) -> tuple[Choice, ...]:
        return tuple(map(Choice, self.ids, self.options))
