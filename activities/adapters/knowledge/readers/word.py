"""DOCX, through Mammoth, which makes plain HTML of its styles, lists and tables."""

import io
from zipfile import ZipFile

import mammoth

from activities.adapters.knowledge.readers.html import read_markup
from domain.errors import TooLarge
from domain.knowledge import refusals
from domain.knowledge.blocks import ParsedDocument

_STYLES = """
p[style-name='Title'] => h1.title:fresh
p[style-name^='toc'] => !
p[style-name^='Contents'] => !
p[style-name^='List Bullet'] => ul > li:fresh
p[style-name^='List Number'] => ol > li:fresh
strike => !
"""


def read(data: bytes, name: str, language: str) -> ParsedDocument:
    pictures = 0

    def skip(picture: object) -> list[object]:
        nonlocal pictures
        pictures += 1
        return []

    try:
        parts = ZipFile(io.BytesIO(data)).infolist()
        if (
            sum(part.file_size for part in parts if part.filename.endswith(".xml"))
            > refusals.MAX_UNPACKED_BYTES
        ):
            raise refusals.too_large(name, f"it may unpack to {refusals.MAX_UNPACKED_BYTES >> 20} MB")
        markup = mammoth.convert_to_html(
            io.BytesIO(data), style_map=_STYLES, convert_image=skip, include_embedded_style_map=False
        ).value
    except TooLarge:
        raise
    except Exception:
        # Mammoth lets through whatever zip, zlib, XML or its own code raises on a damaged file.
        raise refusals.corrupt(name, "it is not a whole DOCX") from None
    document = read_markup(markup)
    if pictures and not document.blocks:
        raise refusals.scanned(name)
    return document
