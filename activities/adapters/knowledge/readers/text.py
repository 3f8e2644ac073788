"""Markdown and plain text."""

from bs4 import UnicodeDammit

from domain.knowledge import refusals
from domain.knowledge.blocks import ParsedDocument
from domain.knowledge.markdown import read_markdown


def read(data: bytes, name: str, language: str) -> ParsedDocument:
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise refusals.corrupt(name, "it is not text")
    return read_markdown(text.replace("\N{NO-BREAK SPACE}", " "))
