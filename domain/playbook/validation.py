"""The building blocks of files that people write by hand: playbooks and scripts."""

import json
import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints
from pydantic_core import PydanticCustomError

from domain.phrases import placeholders

T = TypeVar("T")
# The keys and positions that lead to a value in its file.
Place = tuple[str | int, ...]


class Unquoted(str):
    """Text that was written without quotes, so that where any JSON may stand it can be a number."""

    @property
    def value(self) -> object:
        try:
            value = json.loads(self.lower(), parse_constant=lambda _: None)
        except ValueError:
            return str(self)
        return value if isinstance(value, int | float) else str(self)


def problem(cause: str, *where: str | int) -> PydanticCustomError:
    """An error about something further inside the value being checked, so that its line can be named."""
    return PydanticCustomError("authored", "{cause}", {"cause": cause, "where": where})


def problems(found: Iterable[tuple[Place, str]]) -> PydanticCustomError:
    """Several at once, each with its place."""
    found = list(found)
    causes = "; ".join(cause for _, cause in found)
    return PydanticCustomError("several", "{causes}", {"causes": causes, "found": found})


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """Say that `word` is none of `known`, and what was probably meant."""
    known = list(known)
    spelling = {name.lower(): name for name in known}
    if close := get_close_matches(word.lower(), spelling, n=1, cutoff=0.7):
        return f"unknown {what} '{word}'; did you mean '{spelling[close[0]]}'?"
    return f"unknown {what} '{word}'" + (f"; use one of: {', '.join(known)}" if 0 < len(known) < 20 else "")


def checked_by(check: Callable[[str], object]) -> AfterValidator:
    """Keep the text as written, provided that `check` takes it."""

    def keep(text: str) -> str:
        check(text)
        return text

    return AfterValidator(keep)


def matching(pattern: str, what: str) -> AfterValidator:
    def check(text: str) -> None:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"'{text}' is not {what}")

    return checked_by(check)


def once(what: str, key: str, values: Iterable[str], taken: Iterable[str] = ()) -> None:
    seen = set(taken)
    for position, value in enumerate(values):
        if value in seen:
            raise problem(f"the {what} '{value}' is used twice", key, position)
        seen.add(value)


def only_placeholders(given: set[str], text: str, key: str) -> None:
    if strange := placeholders(text) - given:
        raise problem(unknown("placeholder", min(strange), sorted(given)), key)


def or_id(data: Any, key: str) -> Any:
    if isinstance(data, dict) and data.get("id") and not data.get(key):
        return data | {key: str(data["id"])}
    return data


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | int | float) else value


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4096)]
# A list of texts, where one alone needs no brackets.
OneOrMore = Annotated[
    tuple[T, ...], BeforeValidator(_listed, json_schema_input_type=list[str | float] | str | float)
]
# Ids go into URLs, file names and store keys.
Slug = Annotated[
    str,
    matching(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", "an id: use up to 64 unaccented letters, digits, - and _"),
]
Address = Annotated[Text, matching(r"[^@\s,;<>]+@[^@\s,;<>]+", "one e-mail address")]
Seconds = Annotated[float, Field(gt=0, le=366 * 86_400)]


class Authored(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, use_attribute_docstrings=True
    )
