"""Reading Markdown, and plain text as the Markdown that it nearly is."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from markdown_it import MarkdownIt

from domain.knowledge.blocks import MAX_HEADING, Block, ParsedDocument, paragraph, table, titled

# A question that opens a paragraph, or a bold line: how FAQs without Markdown headings are written.
_QUESTION = re.compile(r"(?:\*\*|__)([^*]+)(?:\*\*|__):?|([^-*>|].*\?)")
_FRONT_MATTER = re.compile(r"\A---\n(?:\w+:.*\n(?:[ -] .*\n)*)+---\n")
_TITLE = re.compile(r"^title: *[\"']?(.*?)[\"']?$", re.MULTILINE)
_PARSER = MarkdownIt().enable("table").disable("inline")


def read_markdown(text: str) -> ParsedDocument:
    text = "\n".join(line.rstrip() for line in text.splitlines())
    front = found[0] if (found := _FRONT_MATTER.match(text)) else ""
    lines, blocks, start = text.removeprefix(front).split("\n"), list[Block](), 0
    for first, end, special in _structure(lines):
        blocks += [Block(text="\n".join(lines[start:first]).strip()), *special]
        start = end
    blocks.append(Block(text="\n".join(lines[start:]).strip()))
    return titled(blocks, declared[1] if (declared := _TITLE.search(front)) else "")


def _structure(lines: list[str]) -> Iterator[tuple[int, int, list[Block]]]:
    """The lines that each heading, table and rule spans, and what it becomes. The rest stays as written."""
    tokens = _PARSER.parse("\n".join(lines))
    rows: list[list[str]] = []
    first = end = 0
    for token, inner in zip_longest(tokens, tokens[1:]):
        if token.level == 0 and token.map:
            (first, end), rows = token.map, []
        if token.type == "tr_open":
            rows.append([])
        elif token.type in ("th_open", "td_open"):
            rows[-1].append(inner.content.strip("*_ "))
        elif token.level:
            continue
        elif token.type == "table_close":
            yield first, end, [*table(rows)]
        elif token.type == "hr":
            yield first, end, []
        elif len(lines[first]) > MAX_HEADING * (3 if token.markup.startswith("#") else 1):
            continue
        elif token.type == "heading_open" and end - first <= 2:
            yield first, end, [Block(text=inner.content.strip("*_ "), level=int(token.tag[1]))]
        elif token.type == "paragraph_open" and (found := _QUESTION.fullmatch(lines[first].strip())):
            yield first, first + 1, [paragraph(found[1] or found[2], is_bold=True)]
