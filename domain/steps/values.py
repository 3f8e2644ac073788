"""The values that a step may use, and how each is written into a text, a path, a header and JSON."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import reduce
from urllib.parse import quote

from pydantic import JsonValue

from domain.dialogue.progress import Progress
from domain.fields.stored import display
from domain.messages import Sender
from domain.playbook.field import Field
from domain.playbook.model import Playbook
from domain.steps.expressions import StepError
from domain.steps.placeholders import Name, expand, lone_name

MOST_ROWS = 30
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_MOMENT = re.compile(rf"{_DATE.pattern}[T ]\d\d:\d\d[\d:.]*(?:Z|[+-][\d:]+)?")
_DATE_FIELD, _NUMBER_FIELD = Field(id="day", ask="?", type="date"), Field(id="n", ask="?", type="number")
_PRINTABLE = "".join(map(chr, range(32, 127))).replace("%", "")


def situated(playbook: Playbook, progress: Progress, sender: Sender, now: datetime) -> Progress:
    """`progress`, with the `contact` and `today` that steps may use."""
    if not playbook.has_steps:
        return progress
    known = {"phone": sender.phone, "name": sender.name, "email": sender.email}
    given = {
        "contact": known | {"channel": sender.channel.value},
        "today": now.astimezone(playbook.zone).date().isoformat(),
    }
    return progress.model_copy(update={"trail": progress.trail.model_copy(update={"given": given})})


class Values:
    def __init__(self, playbook: Playbook, progress: Progress, known: dict[str, JsonValue]) -> None:
        self._playbook = playbook
        self._progress = progress
        self.known = known

    def get(self, name: Name) -> JsonValue:
        return reduce(_inside, name[1:], self.known.get(name[0]))

    def text(self, template: str) -> str:
        """For a person to read."""
        return expand(template, self._shown, unescape=self._playbook.has_steps)

    def plain(self, template: str, encode: Callable[[str], str] = str) -> str:
        """For a program to read: each value in its stored form."""
        return expand(template, lambda name: encode(_plain(self.get(name))))

    def header(self, template: str) -> str:
        return self.plain(template, lambda text: quote(text, _PRINTABLE, errors="replace")).strip()

    def address(self, template: str) -> str:
        """A value fills its place in the path or the query, and cannot leave it."""

        def required(name: Name) -> str:
            # Without it, `DELETE /consultas/{id}` would be about all of them.
            if not (text := _plain(self.get(name))):
                raise StepError(f"its path needs {{{'.'.join(name)}}}, which has no value")
            return _encoded(text)

        path, mark, query = template.partition("?")
        return expand(path, required) + mark + self.plain(query, _encoded)

    def data(self, template: JsonValue) -> JsonValue:
        if isinstance(template, dict):
            return {key: self.data(inner) for key, inner in template.items()}
        if isinstance(template, list):
            return [self.data(inner) for inner in template]
        if not isinstance(template, str):
            return template
        return self.get(name) if (name := lone_name(template)) else self.plain(template)

    def _shown(self, name: Name) -> str | None:
        playbook, progress, root = self._playbook, self._progress, name[0]
        if not playbook.has_steps and (name[1:] or root not in self.known):
            return None
        value = self.get(name)
        if value is None:
            return "" if name[1:] else playbook.say("summary_skipped")
        if root in progress.fields and (field := self._field(root)):
            return progress.trail.labels.get(root) or display(field, progress.fields[root], playbook)
        return self.show(value)

    def _field(self, id: str) -> Field | None:
        """A reminder brings answers that another topic asked for."""
        topics = [self._progress.topic, *(topic.id for topic in self._playbook.topics)]
        return next((it for topic in topics for it in self._playbook.fields_of(topic) if it.id == id), None)

    def show(self, value: JsonValue) -> str:
        """Part of a result. A list is a line for each item, and a row is its values side by side."""
        if not isinstance(value, list):
            return self._in_a_line(value)
        lines = [self._in_a_line(item) for item in value[:MOST_ROWS]]
        if len(value) > MOST_ROWS:
            lines.append(self._playbook.say("more_rows", count=len(value) - MOST_ROWS))
        return lines[0] if len(lines) == 1 else "\n".join(f"• {line}" for line in lines)

    def _in_a_line(self, value: JsonValue) -> str:
        if isinstance(value, dict):
            return " · ".join(filter(None, map(self._in_a_line, value.values())))
        if isinstance(value, list):
            return ", ".join(filter(None, map(self._in_a_line, value)))
        if isinstance(value, bool | float):
            return display(_NUMBER_FIELD, value, self._playbook)
        if isinstance(value, str) and _DATE.fullmatch(value):
            return display(_DATE_FIELD, value, self._playbook)
        if isinstance(value, str) and _MOMENT.fullmatch(value):
            with suppress(ValueError, OverflowError):
                moment = datetime.fromisoformat(value)
                moment = moment.astimezone(self._playbook.zone) if moment.tzinfo else moment
                return f"{self._in_a_line(moment.date().isoformat())} {moment:%H:%M}"
        return _plain(value)


def _inside(value: JsonValue, key: str) -> JsonValue:
    if isinstance(value, list) and key.isdecimal():
        return value[int(key)] if int(key) < len(value) else None
    return value.get(key) if isinstance(value, dict) else None


def _plain(value: JsonValue) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _encoded(text: str) -> str:
    return quote(text, safe="", errors="replace")
