"""Runs of words on one line, with no wide gap in them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from domain.knowledge.blocks import BULLET

# Word processors draw their bullets from fonts of symbols, whose characters are for private use.
_BULLET = re.compile(r"[-–•◦▪■□●○·*➢➤►✓\ue000-\uf8ff]")
_NUMBER = re.compile(r"\d{1,2}(\.\d+)*[.)]|\d{1,2}(\.\d)+|[a-z]\)")
# In font sizes: a wider gap parts two cells, and a marker may stand this far from its item.
_WIDE_GAP, _MARKER_GAP = 0.9, 3.5
# So does a gap of this many of the line's own spaces.
_SPACES = 2.4


@dataclass(slots=True)
class Piece:
    """Measures are in points, from the page's top left corner."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool

    @property
    def opens_an_item(self) -> bool:
        return self.text.startswith(BULLET) or bool(_NUMBER.fullmatch(self.text.split(" ", 1)[0]))

    def is_on_the_line_of(self, other: "Piece") -> bool:
        return abs(self.baseline - other.baseline) < 0.5 * max(self.size, other.size)


@dataclass(frozen=True)
class PrintedPage:
    number: int
    height: float
    # In the order in which they were written, which is mostly the order of reading.
    pieces: list[Piece]


@dataclass(frozen=True)
class Body:
    """How a document's ordinary text is set."""

    size: float
    # From one baseline to the next, in font sizes.
    leading: float

    @classmethod
    def of(cls, pages: Sequence[PrintedPage]) -> "Body":
        sizes, leadings = Counter[float](), Counter[float]()
        for page in pages:
            for piece in page.pieces:
                sizes[piece.size] += len(piece.text)
            for upper, lower in pairwise(page.pieces):
                # Only a sentence that runs on shows the spacing inside a paragraph.
                if 0.8 < (leading := (lower.baseline - upper.baseline) / lower.size) < 2.6:
                    leadings[round(leading, 1)] += lower.text[0].islower()
        return cls(
            max(sizes, key=sizes.__getitem__, default=12), max(+leadings or [1.2], key=leadings.__getitem__)
        )


def pieces_of(words: Iterable[Piece]) -> list[Piece]:
    lines: list[list[Piece]] = []
    for word in words:
        last = lines[-1][-1] if lines else None
        if last and word.is_on_the_line_of(last) and word.left > last.right - word.size:
            lines[-1].append(word)
        else:
            word.text = BULLET.strip() if _BULLET.fullmatch(word.text) else word.text
            lines.append([word])
    return [piece for line in lines for piece in _of_line(line)]


def _of_line(line: list[Piece]) -> list[Piece]:
    gaps = [(word.left - last.right) / word.size for last, word in pairwise(line)]
    space = max(min(gaps, default=0), 0.25)
    # A justified line's spaces may be as wide as a cell's margin, but they are all the same.
    is_justified = len(gaps) > 1 and max(gaps) < min(1.05 * space, _MARKER_GAP)
    widest = _MARKER_GAP if is_justified else min(_WIDE_GAP, _SPACES * space)
    pieces = line[:1]
    for word, gap in zip(line[1:], gaps, strict=True):
        last = pieces[-1]
        is_marker = last is line[0] and (last.text == BULLET.strip() or bool(_NUMBER.fullmatch(last.text)))
        if gap < (_MARKER_GAP if is_marker else widest):
            last.text += f" {word.text}"
            last.right, last.is_bold = word.right, word.is_bold and (last.is_bold or is_marker)
            last.size = word.size if is_marker else last.size
        else:
            pieces.append(word)
    return pieces
