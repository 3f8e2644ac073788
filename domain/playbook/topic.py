"""The subjects of a playbook, each with its steps."""

from typing import Annotated, Any, Self

from pydantic import PlainValidator, SerializeAsAny, model_validator

from domain.playbook import actions
from domain.playbook.field import Field
from domain.playbook.step import Step
from domain.playbook.validation import Authored, OneOrMore, Slug, Text, or_id, problem

_Action = (
    actions.HttpStep
    | actions.PythonStep
    | actions.QueryStep
    | actions.SayStep
    | actions.RemindStep
    | actions.CancelReminderStep
    | Step
)


def _step(data: Any) -> Step:
    if isinstance(data, Step):
        return data
    if not isinstance(data, dict) or "ask" in data:
        return Field.model_validate(data)
    return (actions.kind_of(data) or (Field if "id" in data else Step)).model_validate(data)


AnyStep = Annotated[
    Field | _Action, PlainValidator(_step, json_schema_input_type=Field | _Action), SerializeAsAny()
]
ActingStep = Annotated[_Action, PlainValidator(_step, json_schema_input_type=_Action), SerializeAsAny()]


class Topic(Authored):
    """One subject of the portfolio."""

    id: Slug
    """The name that sessions record."""
    title: Text = ""
    """How it is offered to the customer. Defaults to the id."""
    examples: OneOrMore[Text] = ()
    """Ways in which customers bring it up."""
    hidden: bool = False
    """Never offered or matched: only an outreach, a reminder or an operator opens it."""
    team: Slug | None = None
    """The team that gets its handoffs."""
    questions: tuple[AnyStep, ...] = ()
    """Its steps, in order: what to ask, look up and say."""
    on_confirm: tuple[ActingStep, ...] = ()
    """Steps that run once the summary is accepted, before the handoff. They cannot ask."""

    @property
    def fields(self) -> list[Field]:
        """All that it may ask, on any branch. A session's own are `Form.fields`."""
        return [step for step in self.questions if isinstance(step, Field)]

    @property
    def only_looks_up(self) -> bool:
        """It reads from a system or a database, writes nothing, and ends by saying what it found."""
        calls = [step for step in self.questions if isinstance(step, actions.CallingStep)]
        reads = all(isinstance(step, actions.QueryStep) or getattr(step, "get", None) for step in calls)
        return (
            bool(calls) and reads and not self.on_confirm and any(it.end == "close" for it in self.questions)
        )

    @model_validator(mode="before")
    @classmethod
    def _title(cls, data: Any) -> Any:
        return or_id(data, "title")

    @model_validator(mode="after")
    def _is_well_formed(self) -> Self:
        seen = set()
        for key in ("questions", "on_confirm"):
            for position, step in enumerate(getattr(self, key)):
                if key == "on_confirm" and isinstance(step, Field):
                    raise problem("`on_confirm` cannot ask: move this to `questions`", key, position)
                if step.name and step.name in seen:
                    what = "field" if isinstance(step, Field) else "step"
                    raise problem(f"the {what} id '{step.name}' is used twice", key, position)
                seen.add(step.name)
        return self
