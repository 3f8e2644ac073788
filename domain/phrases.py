"""Every sentence that Prosa says, gathered from each language's folder. A playbook may override any."""

import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from pkgutil import iter_modules

from domain.languages import LEXICONS

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


def tables(language: str) -> Iterator[dict[str, str]]:
    """The phrases of each feature."""
    package = import_module(f"domain.languages.{language.lower().replace('-', '_')}.phrases")
    for module in iter_modules(package.__path__):
        yield import_module(f"{package.__name__}.{module.name}").PHRASES


def _gathered() -> dict[str, dict[str, str]]:
    phrases: dict[str, dict[str, str]] = {}
    for language in LEXICONS:
        for table in tables(language):
            for key, text in table.items():
                phrases.setdefault(key, {})[language] = text
    return phrases


# By key, and then by language.
PHRASES = _gathered()


def placeholders(text: str) -> set[str]:
    return set(_PLACEHOLDER.findall(text))


def fill(text: str, values: Mapping[str, object]) -> str:
    """Put the values in, in one pass, so that braces inside a value stay text."""
    return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), text)
