"""Names whose accents were lost when a file was saved in one encoding and read in another."""

import re
from collections.abc import Mapping

# The second byte of a UTF-8 letter, as Windows-1252 shows it.
_TRAILING = bytes(range(0x80, 0xC0)).decode("cp1252", "ignore")
# A mark in place of a letter, or UTF-8 taken for something else: Jo?o, JoÃ£o, Jo√£o.
_DAMAGED = re.compile(rf"[\ufffd\x80-\x9f√├]|[^\W\d]\?|\?[^\W\d]|[ÂÃÄÅ][{_TRAILING}]|â€|[a-z][ÈÌÙÛ]")
_SIGNS = "€‚ƒ„†‡ˆ‰‹›˜™¡¢£¤¥¦§¨©¬¯±µ¶¸¼½¾¿×÷"
# What Excel's "CSV (MS-DOS)" and "CSV (Macintosh)" become in Windows-1252: Jos‚, JoÆo, M rcia, Patr’cia.
_OTHER_CODE_PAGE = re.compile(
    rf"""[A-Za-z][{_SIGNS}] | [{_SIGNS}][A-Za-z] | [a-z][ÆŽŠŒŸ] | [A-Z][ÆŽ][a-z] | [À-ÿ]{{4}}
    | [A-Za-z][—“][a-z] | œ(?![ui]) | [A-Za-z](?<!\b[DMNO])’[b-dfgj-np-tvxz]
    | [A-Za-z]\xa0(?!(?:d[aeiou]s?|del|van|von|der|la|[ey])\b)[a-z]""",
    re.VERBOSE,
)
_SOUND = re.compile(r"[a-z][áãçéêíóôõú]")


def garbled(names: Mapping[int, str]) -> set[int]:
    """The rows of those that cannot be trusted."""
    damaged = {row for row, name in names.items() if _DAMAGED.search(name)}
    foreign = {row for row in names.keys() - damaged if _OTHER_CODE_PAGE.search(names[row])}
    # With no sound accent to say otherwise, the whole file is in that code page, where JOÃO reads JOÇO.
    if foreign and not any(map(_SOUND.search, names.values())):
        foreign = {row for row, name in names.items() if not name.isascii()}
    return damaged | foreign
