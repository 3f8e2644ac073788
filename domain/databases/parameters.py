"""The `:name` parameters and the names in a query step's SQL."""

import re
from collections.abc import Callable

# Quoted text, comments and casts (`::date`) hold neither.
_PIECE = re.compile(
    r"""'[^']*'|--[^\n]*|/\*.*?\*/|::+\w*|(?<!\w):(?P<parameter>[^\W\d]\w*)"""
    r"""|(?i:\bAS)\s+(?:"[^"]*"|\w+)|(?P<name>"[^"]*"|\w+)|:""",
    re.DOTALL,
)


def parameters_of(sql: str) -> list[str]:
    return [piece["parameter"] for piece in _PIECE.finditer(sql) if piece["parameter"]]


def rewritten(
    sql: str,
    parameter: Callable[[str], str],
    name: Callable[[str], str] = str,
    other: Callable[[str], str] = str,
) -> str:
    """In the spelling of one engine. No value comes near it."""

    def write(piece: re.Match[str]) -> str:
        if piece["parameter"]:
            return parameter(piece["parameter"])
        return other(name(piece["name"]) if piece["name"] else piece[0])

    return _PIECE.sub(write, sql)
