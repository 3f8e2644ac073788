"""The steps that act: call a system, a function or a database, say something, and remind."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Self

import pydantic
from pydantic import JsonValue, model_validator

from domain.databases.parameters import parameters_of
from domain.playbook.step import Json, Step
from domain.playbook.systems import Header, Timeout
from domain.playbook.validation import Slug, Text, matching, problem
from domain.steps.placeholders import Name, lone_name, names_in

METHODS = ("get", "post", "put", "patch", "delete")
Path = Annotated[Text, matching(r"/[^#\n]*", "a path on the system, such as /pacientes/{cpf}")]
Function = Annotated[Text, matching(r"[^:]+\.py:[^\W\d]\w*", "a function, such as agenda.py:marcar")]


class CallingStep(Step):
    id: Slug
    """The name that the result is kept under."""


class HttpStep(CallingStep):
    """A request to one of the playbook's `systems`. Give one method, with its path."""

    system: Slug
    """Which system."""
    get: Path | None = None
    """The path of a GET, such as `/pacientes/{cpf}`."""
    post: Path | None = None
    """The path of a POST."""
    put: Path | None = None
    """The path of a PUT."""
    patch: Path | None = None
    """The path of a PATCH."""
    delete: Path | None = None
    """The path of a DELETE."""
    body: Json = pydantic.Field(default=None, alias="json")
    """The body. A text that is one placeholder keeps the value's type."""
    headers: dict[Header, Text] = pydantic.Field(default={})
    """Headers for this request, beside the system's."""

    @property
    def method(self) -> str:
        return next(method for method in METHODS if getattr(self, method))

    @property
    def path(self) -> str:
        return str(getattr(self, self.method))

    def templates(self) -> dict[str, JsonValue]:
        return {self.method: self.path, "json": self.body, "headers": dict(self.headers)}

    @model_validator(mode="after")
    def _has_one_method(self) -> Self:
        if sum(bool(getattr(self, method)) for method in METHODS) != 1:
            raise problem(f"a call needs exactly one of {', '.join(METHODS)}, with a path")
        if self.get and self.body is not None:
            raise problem("a `get` sends no `json`; put the values in its path", "json")
        return self


class PythonStep(CallingStep):
    """A function of your own, plain or async, that takes `(values, key)` and returns JSON data."""

    python: Function
    """`FILE.py:FUNCTION`, with the file beside the playbook."""
    timeout: Timeout = 10.0
    """Seconds after which it is stopped."""
    idempotent: bool = False
    """Whether running it twice with one key is harmless, so that it may be tried again."""


class QueryStep(CallingStep):
    """A query on one of the playbook's `databases`. Its result is a list of rows."""

    database: Slug
    """Which database."""
    sql: Text
    """One SELECT. `:name` takes the answer or result with that id, or else that entry of `params`."""
    params: dict[str, Json] = pydantic.Field(default={})
    """Parameters made from placeholders, such as `fone: "{contact.phone}"`."""

    @property
    def parameters(self) -> dict[str, JsonValue]:
        """Each parameter of the query, as a template."""
        names = parameters_of(self.sql)
        return {name: self.params.get(name, f"{{{name}}}") for name in names}

    def inputs(self) -> Iterator[tuple[str, Name]]:
        for parameter, template in self.parameters.items():
            yield from (("params" if parameter in self.params else "sql", it) for it in names_in(template))


class SayStep(Step):
    """Something to tell or send the customer."""

    say: Text = ""
    """The text."""
    file: Text | None = None
    """A file beside the playbook, a path on a system, or a result that holds an address on one."""
    system: Slug | None = None
    """The system that the file's path is on, if the playbook has several."""

    @property
    def local_file(self) -> str | None:
        if not self.file or lone_name(self.file) or self.file.startswith(("/", "http://", "https://")):
            return None
        return self.file

    def templates(self) -> dict[str, JsonValue]:
        return {"say": self.say, "file": self.file}

    @model_validator(mode="after")
    def _file_is_fixed(self) -> Self:
        if self.local_file and any(names_in(self.local_file)):
            cause = "a file beside the playbook takes no placeholder; a path on a system starts with /"
            raise problem(cause, "file")
        if self.system and (self.local_file or not self.file):
            raise problem("here `system` needs a `file` that is a path on it, starting with /", "system")
        return self


class RemindStep(Step):
    """A message for later, which opens a topic with this session's values."""

    remind: Slug
    """The topic that it opens."""
    at: Text
    """The time of what it is about, such as `"{dia} {hora}"`, in the playbook's time zone."""
    before: float = pydantic.Field(default=0, ge=-366 * 86_400, le=366 * 86_400)
    """How many seconds earlier it goes."""
    key: Text | None = None
    """Names it, such as by the booking's id. It replaces a reminder with the same key. Defaults to `at`."""
    text: Text | None = None
    """What it says before the topic's first question."""
    template: Text | None = None
    """One of the playbook's `templates`, for when Meta's window has closed."""
    params: dict[str, Text] = pydantic.Field(default={})
    """The template's parameters."""

    def templates(self) -> dict[str, JsonValue]:
        return {"at": self.at, "key": self.key, "text": self.text, "params": dict(self.params)}

    @model_validator(mode="after")
    def _has_a_time(self) -> Self:
        try:
            if not any(names_in(self.at)):
                datetime.fromisoformat(self.at)
        except ValueError:
            raise problem(f"'{self.at}' is not a date and time, such as \"{{dia}} 14:00\"", "at") from None
        return self


class CancelReminderStep(Step):
    """Calls off what a `remind` step scheduled for this customer."""

    cancel_reminder: Slug
    """The reminder's topic."""
    key: Text | None = None
    """Its key. With none, all of the topic's are cancelled."""

    def templates(self) -> dict[str, JsonValue]:
        return {"key": self.key}


_KINDS: tuple[tuple[type[Step], tuple[str, ...]], ...] = (
    (PythonStep, ("python",)),
    (QueryStep, ("database", "sql")),
    (RemindStep, ("remind",)),
    (CancelReminderStep, ("cancel_reminder",)),
    (HttpStep, METHODS),
    (SayStep, ("say", "file")),
    (HttpStep, ("system",)),
)


def kind_of(data: dict[str, Any]) -> type[Step] | None:
    """Told by its keys, so that a mistake is reported against one kind of step and not against all."""
    return next((kind for kind, keys in _KINDS if not data.keys().isdisjoint(keys)), None)
