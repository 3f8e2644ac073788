"""HTML: the page's own text, without its menus, scripts and footers."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from bs4 import BeautifulSoup
from bs4.element import NavigableString, PageElement, Tag

from domain.knowledge.blocks import BULLET, MAX_HEADING, Block, ParsedDocument, paragraph, table, titled

# LibreOffice saves a document's running header and footer as titled divisions.
_NOT_CONTENT = """title, script, style, template, noscript, svg, iframe, select, nav, footer, [hidden],
    [role=navigation], [role=banner], [role=contentinfo], div[title=header], div[title=footer]"""
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "body",
        "caption",
        "center",
        "dd",
        "details",
        "div",
        "dl",
        "dt",
        "fieldset",
        "figcaption",
        "figure",
        "form",
        "header",
        "hr",
        "li",
        "main",
        "ol",
        "p",
        "pre",
        "section",
        "summary",
        "table",
        "ul",
    ]
).union(_HEADINGS)
_MOST_SPANNED = 100


def read(data: bytes, name: str, language: str) -> ParsedDocument:
    return read_markup(data)


def read_markup(markup: bytes | str) -> ParsedDocument:
    page = BeautifulSoup(markup, "lxml")
    declared = page.title.get_text() if page.title else ""
    for element in page.select(_NOT_CONTENT):
        element.extract()
    return titled(_blocks((page.main or page).children), declared)


def _blocks(elements: Iterable[PageElement]) -> Iterator[Block]:
    for is_block, run in groupby(elements, _is_block):
        if is_block:
            yield from (block for tag in run if isinstance(tag, Tag) for block in _of_tag(tag))
        else:
            yield from _of_inline(list(run))


def _is_block(element: PageElement) -> bool:
    return isinstance(element, Tag) and (element.name in _BLOCKS or any(map(_is_block, element.children)))


def _of_inline(run: list[PageElement]) -> Iterator[Block]:
    """A bold line or a question that only a line break parts from its text is a heading too."""
    bold = " ".join(_text(tag) for each in run if isinstance(each, Tag) for tag in _bold_in(each))
    for text in re.split(r"\n\s*\n", "".join(map(_raw_text, run))):
        first, *rest = [line for line in map(_squeezed, text.split("\n")) if line] or [""]
        opening = paragraph(first, is_bold=first.replace(" ", "") in bold.replace(" ", ""))
        yield from (
            [opening, Block(text="\n".join(rest))]
            if opening.level
            else [Block(text="\n".join([first, *rest]))]
        )


def _bold_in(tag: Tag) -> list[Tag]:
    return [tag] if tag.name in ("b", "strong") else list(tag.find_all(("b", "strong")))


def _of_tag(tag: Tag) -> Iterator[Block]:
    if tag.name in _HEADINGS and len(text := _text(tag)) <= MAX_HEADING:
        # A word processor's title stands above its first level of headings.
        yield Block(
            text=text, level=1 if "title" in tag.get_attribute_list("class") else int(tag.name[1]) + 1
        )
    elif tag.name in ("summary", "dt"):
        yield paragraph(_text(tag), is_bold=True)
    elif tag.name == "pre":
        yield Block(text=tag.get_text().strip())
    elif tag.name in ("ul", "ol") and not tag.find((*_HEADINGS, "table", "details")):
        yield from (Block(text=item) for item in _items(tag))
    elif tag.name == "table" and not tag.find(("table", *_HEADINGS)):
        yield from _blocks(tag.find_all("caption"))
        yield from table(_grid(tag))
    elif tag.name == "table":
        # It lays out a page.
        cells = (cell for cell in tag.find_all(("td", "th")) if cell.find_parent("table") is tag)
        yield from (block for cell in cells for block in _blocks(cell.children))
    else:
        yield from _blocks(tag.children)


def _items(listing: Tag) -> Iterator[str]:
    number = _number(listing, "start", 10_000) - 1
    for item in listing.find_all(True, recursive=False):
        is_list = item.name in ("ul", "ol")
        inner = (
            [item] if is_list else [each.extract() for each in item.find_all(("ul", "ol"), recursive=False)]
        )
        if not is_list and (text := _text(item)):
            number += 1
            yield f"{number}. {text}" if listing.name == "ol" else BULLET + text
        yield from (text for each in inner for text in _items(each))


def _grid(tag: Tag) -> list[list[str]]:
    """A merged cell stands in each row and column that it spans."""
    rows = tag.find_all("tr")
    grid: list[dict[int, str]] = [{} for _ in rows]
    for at, row in enumerate(rows):
        for cell in row.find_all(("td", "th")):
            first = next(column for column in range(len(grid[at]) + 1) if column not in grid[at])
            spanned = dict.fromkeys(range(first, first + _number(cell, "colspan")), _text(cell))
            for below in grid[at : at + _number(cell, "rowspan")]:
                below.update(spanned)
    return [[cells.get(column, "") for column in range(max(cells, default=-1) + 1)] for cells in grid]


def _number(tag: Tag, attribute: str, most: int = _MOST_SPANNED) -> int:
    given = str(tag.get(attribute, ""))[:6]
    return min(max(int(given), 1), most) if given.isdecimal() else 1


def _text(tag: Tag) -> str:
    return _squeezed(_raw_text(tag))


def _raw_text(element: PageElement) -> str:
    if not isinstance(element, Tag):
        # Comments and declarations are kinds of string too.
        return re.sub(r"\s+", " ", element) if type(element) is NavigableString else ""
    text, address = "".join(map(_raw_text, element.children)), str(element.get("href", ""))
    # In a chat, "click here" leads nowhere without its address.
    if address.startswith("http") and text.strip() and text.strip() not in address:
        return f"{text} ({address})"
    return f"{text}\n" if element.name == "br" or element.name in _BLOCKS else text


def _squeezed(text: str) -> str:
    return " ".join(text.split())
