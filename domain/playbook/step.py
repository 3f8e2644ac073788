"""What all steps share."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, JsonValue, WithJsonSchema, model_validator

from domain.playbook.validation import Authored, Slug, Text, Unquoted, checked_by, problem
from domain.steps.expressions import expression
from domain.steps.placeholders import Name, names_in

ExpressionText = Annotated[Text, checked_by(expression), WithJsonSchema({"type": ["string", "boolean"]})]


def _typed(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _typed(inner) for key, inner in data.items()}
    if isinstance(data, list):
        return [_typed(inner) for inner in data]
    return data.value if isinstance(data, Unquoted) else data


# In it, `2` and `true` are a number and a boolean unless they are quoted.
Json = Annotated[JsonValue, BeforeValidator(_typed), WithJsonSchema({})]


class Step(Authored):
    """A step that only asks again or ends. Any other may do so too, once its own work is done."""

    when: ExpressionText | None = None
    """An expression, such as `not paciente`. The step is passed over unless it holds."""
    retry: Slug | None = None
    """The id of an earlier question: forget its answer, and ask it again."""
    end: Literal["close", "handoff"] | None = None
    """Close the session, or hand it off, with no more questions and no summary."""
    team: Slug | None = None
    """With `end: handoff`, the team that gets it."""

    @property
    def name(self) -> str | None:
        """The id of its answer or result, if it has one."""
        return getattr(self, "id", None)

    @property
    def condition_names(self) -> list[Name]:
        return expression(self.when).names if self.when else []

    def templates(self) -> dict[str, JsonValue]:
        """What may hold placeholders, by key."""
        return {}

    def inputs(self) -> Iterator[tuple[str, Name]]:
        """The values that its work takes, each with the key that names it."""
        for key, data in self.templates().items():
            yield from ((key, name) for name in names_in(data))

    @model_validator(mode="after")
    def _goes_one_way(self) -> Self:
        if self.retry and self.end:
            raise problem("a step has either `retry` or `end`", "end")
        if self.team and self.end != "handoff":
            raise problem("a step's `team` needs `end: handoff`", "team")
        if self.retry and not self.when:
            raise problem("a `retry` needs a `when`, or it would always ask again", "retry")
        if type(self) is Step and not (self.retry or self.end):
            raise problem(
                "this step does nothing: give it ask, say, system, python, sql, remind, retry or end"
            )
        return self
