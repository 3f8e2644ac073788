"""Filling in one of a playbook's approved templates."""

from domain.errors import Invalid
from domain.messages import Template
from domain.phrases import fill
from domain.playbook.actions import RemindStep
from domain.playbook.model import Playbook
from domain.playbook.sections import ApprovedTemplate

Params = dict[str, str] | list[str]


def _templates_of(playbook: Playbook) -> tuple[ApprovedTemplate, ...]:
    """A playbook that lists none has those of its reminders, which give all that Meta needs."""
    steps = (step for topic in playbook.topics for step in (*topic.questions, *topic.on_confirm))
    return playbook.templates or tuple(
        ApprovedTemplate(name=step.template, params=tuple(step.params))
        for step in steps
        if isinstance(step, RemindStep) and step.template
    )


def fill_template(playbook: Playbook, name: str, params: Params) -> tuple[Template, str]:
    """The template to send, and its text for the transcript."""
    templates = _templates_of(playbook)
    approved = next((template for template in templates if template.name == name), None)
    if approved is None:
        names = ", ".join(template.name for template in templates) or "none"
        raise Invalid("unknown_template", f"The playbook has no template {name!r}. It has: {names}.")
    named = params if isinstance(params, dict) else dict(zip(approved.params, params, strict=False))
    # Meta refuses a parameter that is empty or holds a line break.
    values = {param: " ".join(named.get(param, "").split()) for param in approved.params}
    if len(params) != len(values) or not all(values.values()):
        faults = [f" {param!r} has no value." for param, value in values.items() if not value]
        faults += [f" It has no {param!r}." for param in named if param not in values]
        takes = ", ".join(approved.params) or "nothing"
        raise Invalid("template_params", f"The template {name!r} takes: {takes}.{''.join(faults)}")
    language = approved.language or playbook.language.replace("-", "_")
    text = fill(approved.text, values) if approved.text else " ".join([f"[{name}]", *values.values()])
    return Template(name=name, language=language, params=values), text


def offered_templates(playbook: Playbook) -> list[dict[str, object]]:
    """The remedy that goes with a refusal for Meta's closed window."""
    return [{"name": template.name, "params": template.params} for template in playbook.templates]
