"""Cutting a passage down to the few sentences that answer."""

import re
from collections.abc import Sequence
from itertools import pairwise

# An answer of up to this many characters is read at a glance.
SHORT = 320
# A list is given whole up to this length, since half of a procedure misleads.
LIST = 700
# Beside the best sentence, another is worth giving from this share of its worth.
WORTH_ADDING = 0.6

_ITEM = r"[ \t]*(?:[-*•]|\d+[.)]|[a-z]\)) "
# Not after a list's number, an initial, or a short form such as "Sr." and "Art.".
_SENTENCE_END = (
    r"(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\b(?:Art|Sra|Dra|Mrs)\.)(?<!^\d\.)(?<!^\d\d\.)(?<=[.!?])"
)
_BOUNDARY = re.compile(rf"\n\n+|\n(?={_ITEM})|(?<=[.!?:;])\n|{_SENTENCE_END} +(?=[A-ZÀ-Ý“\"])", re.MULTILINE)


def sentences(text: str) -> list[str]:
    """Sentences and the items of lists, each with the space that follows it."""
    if "```" in text:
        return [text]
    starts = [0, *(found.end() for found in _BOUNDARY.finditer(text)), len(text)]
    parts: list[str] = []
    for part in (text[start:end] for start, end in pairwise(starts) if start < end):
        if parts and is_item(parts[-1]) and not parts[-1].endswith("\n"):
            parts[-1] += part
        else:
            parts.append(part)
    return parts


def excerpt(parts: Sequence[str], worths: Sequence[float]) -> str:
    """The best of a passage's `sentences`, with what it takes to understand it. With no best, the first."""
    if len("".join(parts)) <= SHORT:
        return "".join(parts)
    best, *others = sorted(range(len(parts)), key=lambda at: -worths[at])
    chosen = _with_its_list(parts, best)
    good = [at for at in others if worths[at] and worths[at] >= WORTH_ADDING * worths[best]]
    # What follows a sentence often holds its condition or its figure.
    following = range(max(chosen) + 1, len(parts))[: 1 if worths[best] else None]
    for at in (*good, *following):
        if _length(parts, more := chosen | _with_its_list(parts, at)) <= SHORT:
            chosen = more
        elif at not in good:
            break
    return "".join(parts[at] for at in sorted(chosen)).strip()


def _with_its_list(parts: Sequence[str], at: int) -> set[int]:
    start, end = at, at + 1
    if not is_item(parts[at]) and not parts[at].rstrip().endswith(":"):
        return {at}
    while start and is_item(parts[start]):
        start -= 1
    while end < len(parts) and (is_item(parts[end]) or parts[end - 1].rstrip().endswith(":")):
        end += 1
    whole = set(range(start, end))
    limit = SHORT if is_item(parts[at]) else LIST
    if _length(parts, whole) <= limit:
        return whole
    if is_item(parts[at]):
        return {at, start} if parts[start].rstrip().endswith(":") else {at}
    return {each for each in whole if each <= at + 1 or _length(parts, set(range(start, each + 1))) <= limit}


def is_item(part: str) -> bool:
    return bool(re.match(_ITEM, part))


def _length(parts: Sequence[str], chosen: set[int]) -> int:
    return sum(len(parts[at]) for at in chosen)
