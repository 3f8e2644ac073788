"""What a folder's templates say, against what its Portuguese catalogue translates."""

from pathlib import Path

from babel.messages.pofile import read_po
from jinja2.ext import extract_from_ast

from domain.phrases import placeholders
from starters.translation import translated_templates


def sentences_of(folder: Path) -> set[str | tuple[str, str]]:
    english = translated_templates(folder, "en")
    trees = (english.parse(english.loader.get_source(english, name)[0]) for name in english.list_templates())
    calls = (call for tree in trees for call in extract_from_ast(tree, ["_", "ngettext"]))
    return {
        text[:2] if name == "ngettext" else text if isinstance(text, str) else text[0]
        for _, name, text in calls
    }


def assert_all_is_translated(folder: Path) -> None:
    with (folder / "locales" / "pt_BR.po").open("rb") as file:
        portuguese = {message.id: message.string for message in read_po(file) if message.id}
    assert sentences_of(folder) == portuguese.keys()
    for source, text in portuguese.items():
        assert text, source
        assert placeholders(str(source)) == placeholders(str(text)), source
