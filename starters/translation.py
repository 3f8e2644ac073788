"""Pages are written in English and translated by a gettext catalogue, such as `locales/pt_BR.po`.

A catalogue is compiled when it is first read, so there is no build step.
"""

from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from domain.playbook.model import Language


def locale_of(language: Language) -> str:
    return language.replace("-", "_")


@cache
def catalogue(folder: Path, language: Language) -> Translations:
    if language == "en":
        return Translations()
    compiled = BytesIO()
    write_mo(compiled, read_po(BytesIO((folder / "locales" / f"{locale_of(language)}.po").read_bytes())))
    return Translations(BytesIO(compiled.getvalue()))


def translated_templates(folder: Path, language: Language) -> Environment:
    """They say `_("With {name}", name=…)` and `ngettext("{count} day", "{count} days", count)`."""
    words = catalogue(folder, language)
    environment = Environment(
        loader=FileSystemLoader(folder / "templates"),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "_": lambda text, **values: _filled(words.gettext(text), **values),
        "ngettext": lambda one, many, count: _filled(words.ngettext(one, many, count), count=count),
    }
    return environment


def _filled(text: str, /, **values: object) -> str:
    # A macro's result is already escaped, and the whole sentence is about to be.
    return text.format(
        **{name: it.unescape() if isinstance(it, Markup) else it for name, it in values.items()}
    )
