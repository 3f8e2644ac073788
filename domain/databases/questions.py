"""Telling a question about the data from one about the documents, with no model."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from domain.knowledge.results import SearchResult
from domain.languages import fold
from domain.languages.en.databases import WORDS as ENGLISH
from domain.languages.pt_br.databases import WORDS as PORTUGUESE
from domain.playbook.model import Playbook

_WORDS = {"pt-BR": PORTUGUESE, "en": ENGLISH}
_TOTALS = PORTUGUESE["totals"] | ENGLISH["totals"]


def is_total(cell: str) -> bool:
    """Whether a row that opens with this cell sums the others up."""
    return cell.lower().strip(" :") in _TOTALS


def without_columns(result: SearchResult, question: str, language: str) -> SearchResult:
    """A table's description answers only a question about what the table holds."""
    if _asks_of_structure(question, language):
        return result
    if result.best and result.best.table:
        return SearchResult()
    offered = zip(result.headings, result.candidates, strict=False)
    kept = {
        "passages": [found for found in result.passages if not found.table],
        "candidates": [found for found in result.candidates if not found.table],
        "headings": [heading for heading, found in offered if not found.table],
    }
    return result.model_copy(update=kept)


def is_about_data(question: str, result: SearchResult, playbooks: Iterable[Playbook], language: str) -> bool:
    """`result` is what the knowledge has for it, tables' descriptions included."""
    if found := next(iter(result.passages or result.candidates), None):
        if found.table:
            return not _asks_of_structure(question, language)
        if result.passages:
            return False
    names = [
        name
        for playbook in playbooks
        for key, database in playbook.databases.items()
        for name in (key, *database.tables, *(PurePath(file).stem for file in database.files))
    ]
    words = _words(question)
    counts = not _WORDS[language]["figures"].isdisjoint(words)
    names_one = any(word[:4] == part[:4] for word in words for part in _words(" ".join(names)) if part[2:])
    return bool(names) and ((counts and names_one) if result.headings else (counts or names_one))


def _asks_of_structure(question: str, language: str) -> bool:
    words, known = _words(question), _WORDS[language]
    return known["figures"].isdisjoint(words) and not known["structure"].isdisjoint(words)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", fold(text))
