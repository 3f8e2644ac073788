"""Which column of a spreadsheet holds what, in any language."""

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


IS_ACTIVE = {
    plain(word): words is each.ACTIVE
    for each in _LANGUAGES
    for words in (each.ACTIVE, each.INACTIVE)
    for word in words.split(",")
}
