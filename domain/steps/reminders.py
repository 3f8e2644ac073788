"""A message that a step schedules, or calls off."""

from pydantic import AwareDatetime, JsonValue

from domain.records import Record


class Carried(Record):
    """The values that a reminder takes from its session to the one that it opens."""

    fields: dict[str, bool | int | float | str] = {}
    results: dict[str, JsonValue] = {}
    labels: dict[str, str] = {}


class Reminder(Record):
    """In one conversation, it replaces or cancels the reminder with the same topic and key."""

    topic: str
    # Only a cancellation may have none, and then takes all of the topic's.
    key: str | None = None
    cancel: bool = False
    # It may be past already.
    send_at: AwareDatetime | None = None
    # The time of what it is a reminder of.
    expires_at: AwareDatetime | None = None
    # These are filled in already.
    text: str | None = None
    template: str | None = None
    params: dict[str, str] = {}
    carried: Carried = Carried()
