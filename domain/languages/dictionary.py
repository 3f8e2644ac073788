"""Whether a word is an everyday one, which tells "golpe" from a name that no list has."""

import gzip
import re
from functools import cache
from importlib.resources import files

from domain.languages import fold
from domain.languages.tables import Naming


@cache
def _common(dictionary: str, least: int) -> frozenset[str]:
    # The library's own loader takes a second and 100 MB, nearly all for rare words.
    counts = gzip.decompress((files("spellchecker") / "resources" / f"{dictionary}.json.gz").read_bytes())
    listed = re.findall(r'"(\w+)": ?(\d{3,})', counts.decode())
    return frozenset(fold(word) for word, count in listed if int(count) >= least)


def is_common(word: str, naming: Naming) -> bool:
    return word in _common(naming.dictionary, naming.common_from)
