"""`{cpf}` and `{paciente.nome}` in what a playbook says and sends."""

import re
from collections.abc import Callable, Iterator

from pydantic import JsonValue

# A value's id, then the keys that lead into it.
Name = tuple[str, ...]

_NAME = r"\w[\w-]*(?:\.[\w-]+)*"
# Braces round anything but a name are text, and so is a name in doubled ones.
_PLACEHOLDER = re.compile(rf"\{{(\{{{_NAME}\}})\}}|\{{({_NAME})\}}")
# As other template languages have it: `{{ nome }}`, `{nome | upper}`, `{linhas[0]}`.
_LOOKALIKE = re.compile(rf"\{{+(?: +({_NAME}) *(?:[|\[][^{{}}]*)?|({_NAME}) *[|\[][^{{}}]*)\}}+")


def names_in(data: JsonValue) -> Iterator[Name]:
    """The placeholders of a text, or of every text in JSON data."""
    return (tuple(found[2].split(".")) for found in _found(_PLACEHOLDER, data) if found[2])


def lookalikes_in(data: JsonValue) -> Iterator[tuple[str, str]]:
    """What may be meant as a placeholder and is none: as it is written, and the name in it."""
    return ((found[0], found[1] or found[2]) for found in _found(_LOOKALIKE, data))


def _found(pattern: re.Pattern[str], data: JsonValue) -> Iterator[re.Match[str]]:
    if isinstance(data, str):
        yield from pattern.finditer(data)
    elif isinstance(data, list | dict):
        for inner in data.values() if isinstance(data, dict) else data:
            yield from _found(pattern, inner)


def lone_name(text: str) -> Name | None:
    """The placeholder that is all of `text`."""
    found = _PLACEHOLDER.fullmatch(text)
    return tuple(found[2].split(".")) if found and found[2] else None


def expand(text: str, write: Callable[[Name], str | None], *, unescape: bool = True) -> str:
    """In one pass, so that braces inside a value stay text. Where `write` gives None, so do these."""

    def replace(found: re.Match[str]) -> str:
        if found[1]:
            return found[1] if unescape else found[0]
        written = write(tuple(found[2].split(".")))
        return found[0] if written is None else written

    return _PLACEHOLDER.sub(replace, text)
