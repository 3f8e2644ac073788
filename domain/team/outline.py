"""What the team still needs of a playbook once it is renamed or removed."""

from typing import Any

from domain.playbook.field import Field
from domain.playbook.model import Playbook

_KEPT = {"id", "name", "language", "timezone", "hours", "holidays", "timers", "teams", "canned", "templates"}


def outline_of(playbook: Playbook) -> dict[str, Any]:
    """A playbook that mails, times and labels as this one does. It holds no secret, and admits nobody."""
    return playbook.model_dump(mode="json", include=_KEPT, exclude_none=True) | {
        "handoff": playbook.handoff.model_dump(mode="json", exclude_none=True) if playbook.handoff else False,
        "collect": list(map(_field, playbook.collect)),
        "topics": [
            {
                "id": topic.id,
                "title": topic.title,
                "team": topic.team,
                "questions": list(map(_field, topic.fields)),
            }
            for topic in playbook.topics
        ],
    }


def _field(field: Field) -> dict[str, Any]:
    kind = {"type": "text"} if field.options_from else {"type": field.type, "options": field.options}
    return {"id": field.id, "label": field.label, "ask": field.label, **kind}
