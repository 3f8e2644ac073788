"""How one try can end."""

from dataclasses import dataclass

from pydantic import JsonValue
from pydantic_core import from_json

from domain.messages import Media
from domain.steps.calls import MAX_RESULT_BYTES

MAX_DEPTH = 32
TOO_LARGE = f"its result is larger than {MAX_RESULT_BYTES // 1024} KB"


@dataclass(frozen=True)
class Answered:
    value: JsonValue = None
    file: Media | None = None
    status: int | None = None
    is_refusal: bool = False


@dataclass
class CallFailed(Exception):
    # It holds nothing personal or secret.
    cause: str
    # If the call writes, the write may have been carried out.
    may_be_done: bool = False
    # Another try would end the same way.
    is_final: bool = False
    status: int | None = None


def read_result(text: str | bytes) -> JsonValue:
    try:
        value: JsonValue = from_json(text, allow_inf_nan=False)
    except ValueError:
        raise CallFailed("its result is not JSON", may_be_done=True) from None
    if _depth(value) > MAX_DEPTH:
        raise CallFailed(f"its result is more than {MAX_DEPTH} levels deep", may_be_done=True, is_final=True)
    return value


def _depth(value: JsonValue) -> int:
    if not isinstance(value, list | dict):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)
