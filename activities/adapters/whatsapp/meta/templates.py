"""A template as Meta takes it. Its own names for parameters have no hyphen, so one marks where ours go."""

import re
from typing import Any

from domain.messages import Template

_BUTTON = re.compile(r"button-([1-9]|10)")
_HEADER = "header-"
_FILES = ("image", "video", "document")


def template_of(template: Template) -> dict[str, Any]:
    header, body, buttons = [], [], []
    for name in sorted(template.params, key=lambda name: name.zfill(3)):
        # Meta refuses line breaks and runs of spaces.
        value = " ".join(template.params[name].split())
        if button := _BUTTON.fullmatch(name):
            place = {"type": "button", "sub_type": "url", "index": str(int(button[1]) - 1)}
            buttons.append(place | {"parameters": [{"type": "text", "text": value}]})
        elif not name.startswith(_HEADER):
            body.append(_text(name, value))
        elif (kind := name.removeprefix(_HEADER)) in _FILES:
            header.append({"type": kind, kind: {"link": value}})
        else:
            header.append(_text(kind, value))
    texts = [{"type": part, "parameters": its} for part, its in (("header", header), ("body", body)) if its]
    return {
        "name": template.name,
        "language": {"code": template.language.replace("-", "_")},
        "components": [*texts, *buttons],
    }


def _text(name: str, value: str) -> dict[str, Any]:
    """`{{1}}` goes by position and `{{nome}}` by name."""
    return {"type": "text", "text": value} | ({} if name.isdecimal() else {"parameter_name": name})
