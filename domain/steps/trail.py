"""What a session remembers of the steps that it has passed."""

from pydantic import JsonValue

from domain.records import Record

# The values that a step used, each as a mark that changes whenever the value does.
Basis = dict[str, str]


class Calling(Record):
    """The call whose result the session awaits."""

    step: str
    number: int
    writes: bool = False
    basis: Basis = {}


class Retries(Record):
    count: int
    # The step that last asked again.
    step: str


class Trail(Record):
    # `contact` and `today`, as of the last message.
    given: dict[str, JsonValue] = {}
    # By step. When its basis no longer holds, a step's answer or result is forgotten.
    passed: dict[str, Basis] = {}
    # The steps that have run at some time, other than questions and calls.
    taken: list[str] = []
    calls: int = 0
    # The call that gave each result.
    numbers: dict[str, int] = {}
    # The steps that have changed something outside.
    wrote: list[str] = []
    # By field, those in a row.
    retries: dict[str, Retries] = {}
    # How each answer to live options was shown.
    labels: dict[str, str] = {}
    # The summary was accepted, so `on_confirm` is running or has run.
    confirmed: bool = False
    # A step closed the session, which needed nobody.
    resolved: bool = False
