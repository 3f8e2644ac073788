"""`{cpf}` and `{paciente.nome}` in what a playbook says and sends."""

import re
from collections.abc import Callable, Iterator

from pydantic import JsonValue

# A value's id, then the keys that lead into it.
Name = tuple[str, ...]

_NAME = r"\w[\w-]*(?:\.[\w-]+)*"
# Braces round anything but a name are text, and so is a name in doubled ones.
_PLACEHOLDER = re.compile(rf"\{{(\{{{_NAME}\}})\}}|\{{({_NAME})\}}")


def names_in(data: JsonValue) -> Iterator[Name]:
    """The placeholders of a text, or of every text in JSON data."""
    if isinstance(data, str):
        yield from (tuple(found[2].split(".")) for found in _PLACEHOLDER.finditer(data) if found[2])
    elif isinstance(data, list | dict):
        for inner in data.values() if isinstance(data, dict) else data:
            yield from names_in(inner)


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
