"""PDF, through PDFium, which says where each character stands and in what type."""

import ctypes
import math
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator

import pypdfium2 as pdfium
from pypdfium2 import raw

from domain.knowledge import refusals
from domain.knowledge.blocks import ParsedDocument, titled
from domain.knowledge.layout.margins import without_margins
from domain.knowledge.layout.pieces import Body, Piece, PrintedPage, pieces_of
from domain.knowledge.layout.reading import blocks_of

# PDFium's mark for a hyphen that ends a line.
_HYPHEN = "\x02"
_WORD = re.compile(rf"[^\s\x00-\x1f\ufffd-\uffff]+{_HYPHEN}?")
_BOLD = re.compile(rb"bold|black|heavy|demi|cmbx", re.IGNORECASE)
# What programs put for a title when they have only a file's name.
_NO_TITLE = re.compile(r"\.\w{2,4}$|^Microsoft |^untitled|^sem t[ií]tulo|^about:|[_\\/]", re.IGNORECASE)
# A scanner's stamp may be this long.
_STAMP = 40
# PDFium may not be called from two threads at once, even for different files.
_one_at_a_time = threading.Lock()


def read(data: bytes, name: str, language: str) -> ParsedDocument:
    try:
        with _one_at_a_time, pdfium.PdfDocument(data) as document:
            if len(document) > refusals.MAX_PAGES:
                raise refusals.too_large(name, f"a PDF may have {refusals.MAX_PAGES:,} pages")
            read = [_page(document[at], at + 1) for at in range(len(document))]
            title = document.get_metadata_value("Title")
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise refusals.encrypted(name) from None
        raise refusals.corrupt(name, "it is not a whole PDF") from None
    body = Body.of([page for page, _ in read])
    pages = without_margins([page for page, _ in read], body)
    lengths = [sum(len(piece.text) for piece in page.pieces) for page in pages]
    pictures = sum(
        has_picture and length < _STAMP for (_, has_picture), length in zip(read, lengths, strict=True)
    )
    if pictures > len(pages) / 2:
        raise refusals.scanned(name)
    hyphenated = {
        word.lower() for page in pages for piece in page.pieces for word in re.findall(r"\w+-\w+", piece.text)
    }
    for page in pages:
        _mend_hyphens(page.pieces, hyphenated)
    return titled(blocks_of(pages, body), "" if _NO_TITLE.search(title) else title, len(pages))


def _page(page: pdfium.PdfPage, number: int) -> tuple[PrintedPage, bool]:
    """Its text, and whether it has a picture."""
    try:
        words = list(_words(page.get_textpage()))
        # Text that runs another way than the rest is a watermark or a stamp.
        turn = max(counts := Counter(turn for turn, _ in words), key=counts.__getitem__, default=0)
        left, bottom, right, top = page.get_bbox()
        edges = [_upright(x, y, turn)[1] for x, y in ((left, bottom), (right, top))]
        kept = [word for own, word in words if own == turn]
        for word in kept:
            word.baseline = max(edges) - word.baseline
        has_picture = len(kept) < 200 and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        return PrintedPage(number, max(edges) - min(edges), pieces_of(kept)), has_picture
    finally:
        page.close()


def _words(text: pdfium.PdfTextPage) -> Iterator[tuple[int, Piece]]:
    """Each with the degrees by which it is turned, and placed as if the page were turned to read it."""
    handle, matrix, box = text.raw, raw.FS_MATRIX(), raw.FS_RECTF()
    font, x, y = ctypes.create_string_buffer(128), ctypes.c_double(), ctypes.c_double()
    # The text that PDFium gives whole leaves some characters out, and so loses count of their places.
    codes = (raw.FPDFText_GetUnicode(handle, at) for at in range(text.count_chars()))
    for word in _WORD.finditer("".join(chr(code) if code < 0x110000 else " " for code in codes)):
        first, last = word.start(), word.end() - 1
        raw.FPDFText_GetMatrix(handle, first, matrix)
        raw.FPDFText_GetCharOrigin(handle, first, x, y)
        raw.FPDFText_GetLooseCharBox(handle, last, box)
        raw.FPDFText_GetFontInfo(handle, first, font, len(font), None)
        turn = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 5) * 5 % 360
        left, baseline = _upright(x.value, y.value, turn)
        right = max(_upright(box.left, box.top, turn)[0], _upright(box.right, box.bottom, turn)[0])
        size = raw.FPDFText_GetFontSize(handle, first) * math.hypot(matrix.a, matrix.b)
        spelt = word[0] if word[0].isascii() else _plain(word[0])
        if spelt and size >= 1:
            is_bold = bool(_BOLD.search(font.value))
            yield turn, Piece(spelt, left, right, baseline, round(size * 2) / 2, is_bold)


def _plain(word: str) -> str:
    """With whole characters for surrogate pairs, and letters for ligatures."""
    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return re.sub("[\ufb00-\ufb06]", lambda found: unicodedata.normalize("NFKC", found[0]), word)


def _upright(x: float, y: float, turn: int) -> tuple[float, float]:
    if not turn:
        return x, y
    cosine, sine = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    return x * cosine + y * sine, y * cosine - x * sine


def _mend_hyphens(pieces: list[Piece], hyphenated: set[str]) -> None:
    """A hyphen that ends a line may be the word's own, as in "vale-refeição", or only break it."""
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        if piece.text.endswith(_HYPHEN):
            halves = re.findall(rf"\w*{_HYPHEN}\w*", piece.text + (following.text if following else ""))
            is_own = halves[0].replace(_HYPHEN, "-").lower() in hyphenated
            piece.text = piece.text[:-1] + ("-" if is_own else "\N{SOFT HYPHEN}")
        piece.text = piece.text.replace(_HYPHEN, "-")
