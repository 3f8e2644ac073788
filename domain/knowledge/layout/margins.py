"""Taking running headers, footers and page numbers off the pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from domain.knowledge.layout.pieces import Body, Piece, PrintedPage

# The share of a page, at its top and at its bottom, in which they may stand.
_MARGIN = 0.14
_PAGE_NUMBER = re.compile(r"[-– ]*(p\w{0,5}\.? ?)?\d{1,4}( ?(/|\w\w) ?\d{1,4})?[-– ]*", re.IGNORECASE)

Line = list[Piece]


def without_margins(pages: Sequence[PrintedPage], body: Body) -> list[PrintedPage]:
    edges = [[[*_outer_lines(page, edge, body)] for edge in (0, page.height)] for page in pages]
    counts = Counter(
        key
        for own in edges
        for key in {_key(piece, body) for lines in own for line in lines for piece in line}
    )

    def repeats(piece: Piece) -> bool:
        # A header that names its chapter is on few pages. A heading that some chapters share is larger.
        often = len(pages) // 2 if _is_large(piece, body) else min(3, len(pages) // 2)
        return counts[_key(piece, body)] >= max(2, often)

    running: set[int] = set()
    for lines in (lines for own in edges for lines in own):
        for depth, line in enumerate(lines):
            is_numbered = depth == 0 and any(_PAGE_NUMBER.fullmatch(piece.text) for piece in line)
            # On a lone page nothing repeats, but a header is in smaller type.
            is_small = (
                len(pages) == 1
                and lines is edges[0][0]
                and line[0].size != body.size
                and line[0].size < max(0.9 * body.size, 9)
            )
            if not (is_numbered or is_small or any(map(repeats, line))):
                break
            running.update(
                id(piece) for piece in line if repeats(piece) or piece.size < max(1.1 * body.size, 9)
            )
    return [replace(page, pieces=[each for each in page.pieces if id(each) not in running]) for page in pages]


def _outer_lines(page: PrintedPage, edge: float, body: Body) -> Iterator[Line]:
    """The lines in one margin, from the edge in, as far as a table's rows, which repeat but are content."""
    lines: list[Line] = []
    for piece in sorted(page.pieces, key=lambda piece: abs(piece.baseline - edge))[:100]:
        if lines and piece.is_on_the_line_of(lines[-1][0]):
            lines[-1].append(piece)
        else:
            lines.append([piece])
    for line, inner in zip(lines[:3], [*lines[1:], []], strict=False):
        is_close = inner and abs(inner[0].baseline - line[0].baseline) < 3.2 * body.size
        is_row = is_close and min(len(line), len(inner)) > 1 and line[0].size > 0.85 * inner[0].size
        if is_row or abs(line[0].baseline - edge) > _MARGIN * page.height:
            return
        yield line


def _is_large(piece: Piece, body: Body) -> bool:
    return piece.size > 1.1 * body.size


def _key(piece: Piece, body: Body) -> tuple[str, float, int]:
    """Numbers change from page to page, but "Chapter 2" in large type is not "Chapter 1" again."""
    is_prose = piece.text.endswith(".") or len(piece.text) > 100
    text = piece.text if is_prose or _is_large(piece, body) else re.sub(r"\d+", "0", piece.text)
    return text, piece.size, round(piece.baseline / 8)
