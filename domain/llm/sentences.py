"""Cutting a reply into sentences or tokens, which join up to it. Each keeps the gap before it."""

import re

from domain.languages import LEXICONS

_ABBREVIATIONS = "|".join(sorted(word for lexicon in LEXICONS.values() for word in lexicon.abbreviations))
# Also initials, "e.g." and the number of an item in a list.
_NO_END = re.compile(
    rf"(?:\b(?i:{_ABBREVIATIONS})|(?<![^\s.(])[A-ZÀ-Ý]|\b[a-z]\.[a-z]|(?:\A|\n) *\d{{1,2}})\.\Z"
)
# A stop inside "R$ 1.500,00" or a URL has no space after it.
_END = re.compile(r"(?:[.!?…][\"'”’)*_]{0,3}(?=\s+(\S))|\S(?=[ \t]*\r?\n\s*\n\s*\S))")


def sentences(text: str) -> list[str]:
    """A sentence ends only once the next has begun, so of a growing text all but the last are final."""
    pieces, start = [], 0
    for end in _END.finditer(text):
        goes_on = end[1] and (end[1].islower() or _NO_END.search(text, max(end.end() - 8, 0), end.end()))
        if not goes_on or text.startswith("\n\n", end.end()):
            pieces.append(text[start : end.end()])
            start = end.end()
    return [*pieces, text[start:]] if text else []


def tokens(text: str) -> list[str]:
    return re.findall(r"\s*\S+|\s+", text)
