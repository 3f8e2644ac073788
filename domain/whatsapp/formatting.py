"""Markdown, as knowledge and models write it, in WhatsApp's own formatting.

A single `*` or `_` already means something on WhatsApp, and people write it so, so it stays as it is.
"""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_MAY_BE_MARKDOWN = re.compile(r"\*\*|__|~~|\]\(|<http|```|-\s*\||\|\s*:?-|^ {0,3}(#|---|===)", re.MULTILINE)
# Only whole words are emphasised, which spares a masked address or CPF, and the `***` of a Pix code.
_INLINE = re.compile(
    r"""
    (?P<code>`[^`\n]+`)
    | !?\[(?P<label>[^\[\]\n]*)\]\((?P<target>(?:[^\s()]|\([^\s()]*\))+)(?:\ "[^"\n]*")?\)
    | <(?P<bare>https?://[^\s<>]+)>
    | https?://\S+
    | (?<![\w*~.-])(?P<fence>\*{2,3}|_{2,3}|~~)(?![\s*_~.,/-])(?P<words>.{1,500}?)(?<!\s)(?P=fence)(?![\w*~])
    """,
    re.VERBOSE,
)
_EMPHASIS = {"**": "*{}*", "__": "*{}*", "***": "*_{}_*", "___": "*_{}_*", "~~": "~{}~"}


@cache
def _blocks() -> MarkdownIt:
    return MarkdownIt("zero").enable(["table", "fence", "hr", "heading", "lheading", "list", "blockquote"])


def formatted(text: str) -> str:
    if not _MAY_BE_MARKDOWN.search(text):
        return text
    lines, done, pieces = re.split(r"\r\n?|\n", text), 0, list[str]()
    for block in SyntaxTreeNode(_blocks().parse(text)).walk(include_self=False):
        if block.map and (rewritten := _rewritten(block)) is not None:
            pieces += [*map(_inline, lines[done : block.map[0]]), *rewritten]
            done = block.map[1]
    return re.sub(r"\n{3,}", "\n\n", "\n".join([*pieces, *map(_inline, lines[done:])])).strip() or text


def _rewritten(block: SyntaxTreeNode) -> list[str] | None:
    match block.type:
        case "heading":
            title = _inline(block.children[0].content)
            return [f"*{title.replace('*', '')}*"] if title else []
        case "fence":
            return [f"```{block.content.rstrip()}```"]
        case "table":
            return list(_rows(block))
        case "hr":
            return []
    return None


def _rows(table: SyntaxTreeNode) -> Iterator[str]:
    """A phone is too narrow for columns, so each row is a line that names them."""
    names, *rows = (
        [_inline(cell.children[0].content) for cell in row.children]
        for part in table.children
        for row in part.children
    )
    if not rows:
        yield "; ".join(names)
    for row in rows:
        cells = (f"{name}: {cell}" if name else cell for name, cell in zip(names, row, strict=True) if cell)
        yield f"- {'; '.join(cells)}"


def _inline(line: str) -> str:
    return _INLINE.sub(_replacement, line)


def _replacement(found: re.Match[str]) -> str:
    if found["fence"]:
        return _EMPHASIS[found["fence"]].format(_inline(found["words"]))
    if target := found["target"]:
        label, target = _inline(found["label"]), re.sub("^(mailto|tel):", "", target)
        return target if label in ("", target) else f"{label} ({target})"
    return found["bare"] or found[0]
