"""A call to something outside, and what came of it."""

from typing import Literal

from pydantic import JsonValue

from domain.messages import Media
from domain.records import Record

MAX_RESULT_BYTES = 64 * 1024

# `file` fetches what a step sends. `fault` stands for a step that could not be worked out: it fails at once,
# so that it is shown, reported and handed off like any other failure.
CallKind = Literal["http", "python", "query", "file", "fault"]
# `refused` is a system's no, which the playbook reads as null.
CallOutcome = Literal["ok", "refused", "failed"]


class Call(Record):
    """All that a call needs but a system's address and headers, which may be secret."""

    step: str
    # Its place among the session's calls, from 1.
    number: int
    kind: CallKind
    # The system, the database or `FILE.py:FUNCTION`. Empty for a file beside the playbook.
    target: str = ""
    method: str = "GET"
    # A path on the system, a file's name or address, a query's SQL, or a fault's cause.
    text: str = ""
    headers: dict[str, str] = {}
    # A request's JSON, a function's values, or a query's parameters.
    data: JsonValue = None
    # A function's. A system has its own.
    timeout: float = 0
    idempotent: bool = False

    @property
    def writes(self) -> bool:
        """Whether it may change something. Nothing says that a function does not."""
        return self.kind == "python" or self.method != "GET"

    @property
    def summary(self) -> str:
        """A name for it that holds nothing personal."""
        return f"{self.step} ({self.target})" if self.target else self.step

    def result(self, session_id: str, outcome: CallOutcome) -> "CallResult":
        about = self.model_dump(include={"step", "number", "kind", "target"})
        return CallResult(session_id=session_id, outcome=outcome, **about)


class CallResult(Record):
    session_id: str
    step: str
    number: int
    kind: CallKind
    target: str = ""
    outcome: CallOutcome
    value: JsonValue = None
    file: Media | None = None
    # The HTTP status of the last try, if it was answered.
    status: int | None = None
    # Why it failed, in English, with nothing personal or secret.
    cause: str | None = None
    # A write failed in a way that leaves open whether the system carried it out.
    may_be_done: bool = False
    tries: int = 1
    # From the first try's start to the last one's end.
    seconds: float = 0
