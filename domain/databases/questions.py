"""Telling a question about the data from one about the documents, with no model."""

import re
from collections.abc import Sequence

from domain.knowledge.passages import TableDescription
from domain.knowledge.results import SearchResult
from domain.languages import fold
from domain.languages.en.databases import WORDS as ENGLISH
from domain.languages.pt_br.databases import WORDS as PORTUGUESE

_WORDS = {"pt-BR": PORTUGUESE, "en": ENGLISH}
_TOTALS = (*PORTUGUESE["totals"], *ENGLISH["totals"])


def is_total(label: str, cells: Sequence[str]) -> bool:
    """Whether a row that opens with `label` sums others up, and is no sale to a firm called Total Express."""
    if not (label := label.lower().strip(" :")).startswith(_TOTALS):
        return False
    worded = sum(bool(re.search(r"[^\W\d_]{3}|\d[-/]\d", cell)) for cell in cells)
    names_a_group = label.partition(" ")[0] in _TOTALS and not all(cells)
    return worded == 1 and (label in _TOTALS or names_a_group)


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


def is_about_data(
    question: str, result: SearchResult, tables: Sequence[TableDescription], language: str
) -> bool:
    """`result` is what the knowledge has for it, and `tables` are those that the user may ask about."""
    if (found := next(iter(result.passages or result.candidates), None)) and found.table:
        return not _asks_of_structure(question, language)
    if result.passages or not tables:
        return False
    known, stems = _WORDS[language], _stems(question)
    names_a_table = not stems.isdisjoint(_stems(" ".join(table.name for table in tables)))
    columns = _stems(" ".join(column.name for table in tables for column in table.columns))
    is_measure = any(word.startswith(tuple(known["measures"])) for word in _words(question))
    if known["figures"].isdisjoint(_words(question)):
        return (names_a_table or is_measure) and not result.headings
    return names_a_table or is_measure or not stems.isdisjoint(columns)


def _stems(text: str) -> set[str]:
    return {word[:4] for word in _words(text) if len(word) > 3}


def _asks_of_structure(question: str, language: str) -> bool:
    words, known = _words(question), _WORDS[language]
    asks_a_meaning = any(f" {phrase} " in f" {' '.join(words)} " for phrase in known["defining"])
    return known["figures"].isdisjoint(words) and (asks_a_meaning or not known["structure"].isdisjoint(words))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", fold(text))
