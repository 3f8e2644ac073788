"""Which column of a spreadsheet holds what, and what its cells mean, in any language."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest

from domain.errors import Invalid
from domain.languages import fold
from domain.languages.en import columns as english
from domain.languages.pt_br import columns as portuguese

_LANGUAGES = (portuguese, english)


def plain(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", fold(text))


def headers_for(*things: str) -> dict[str, list[str]]:
    """The usual headers of each, the preferred first."""
    ranks = {
        it: zip_longest(*(each.HEADERS[it].split(";") for each in _LANGUAGES), fillvalue="") for it in things
    }
    return {
        it: [title for rank in ranks[it] for title in ",".join(rank).split(",") if title] for it in things
    }


def find_columns(header: Sequence[str], wanted: Mapping[str, Iterable[str]]) -> dict[str, int]:
    titles, places = [plain(title) for title in header], {}
    for name, spellings in wanted.items():
        if title := next((each for each in map(plain, spellings) if each and each in titles), None):
            places[name] = at = titles.index(title)
            if titles.count(title) > 1:
                raise Invalid("repeated_column", f"Two columns are named '{header[at]}'. Rename one.")
    return places


def is_blank(cell: str) -> bool:
    """A dash or "N/A" says no more than an empty cell."""
    return plain(cell) in _BLANK or not cell.strip("-–—_./() ")


def phone_in(cell: str) -> str:
    """Without what a spreadsheet adds: the marks that keep it text, or the decimals of a number."""
    cell = cell.lstrip("'’=").strip('"')
    if found := re.fullmatch(r"(\d)[.,](\d+)E\+?(\d\d)", cell, re.IGNORECASE):
        if len(found[2]) != int(found[3]):
            raise ValueError(
                f"The spreadsheet has cut the phone short, to {cell}. Format its column as text."
            )
        return found[1] + found[2]
    if found := re.fullmatch(r"(\+?\d{8,}|\d{1,3}(?:[.,]\d{3}){3,})(?:[.,]00?)?", cell):
        return re.sub(r"[.,]", "", found[1])
    return cell


_BLANK = {plain(word) for each in _LANGUAGES for word in each.BLANK.split(",")}
NO_CONTEXTS = {each.NO_CONTEXTS for each in _LANGUAGES}
IS_ACTIVE = {
    plain(word): words is each.ACTIVE
    for each in _LANGUAGES
    for words in (each.ACTIVE, each.INACTIVE)
    for word in words.split(",")
}
