"""The stored form of each field type, and how it is shown back to the customer."""

import math
import re
from datetime import date

from stdnum.br import cnpj, cpf

from domain.dialogue.progress import FieldValue
from domain.playbook.model import Field, Playbook

_SHAPES = {
    "date": re.compile(r"\d{4}-\d\d-\d\d"),
    "email": re.compile(r"[^@\s]+@[^@\s]+"),
    "phone": re.compile(r"\+\d+"),
    "cpf": re.compile(r"\d{11}"),
    "cnpj": re.compile(r"[0-9A-Z]{12}\d\d"),
    "cep": re.compile(r"\d{8}"),
}
# Beyond this a JSON reader loses digits.
LARGEST = 10**15


def fits(field: Field, value: FieldValue) -> bool:
    """Whether `value` has the stored form of the field's type."""
    if isinstance(value, bool):
        return field.type == "boolean"
    if not isinstance(value, str):
        kinds = ("integer", "number") if isinstance(value, int) else ("number",)
        return field.type in kinds and abs(value) < LARGEST and math.isfinite(value)
    if field.type == "choice":
        return value in field.options
    if field.type in _SHAPES:
        return bool(_SHAPES[field.type].fullmatch(value))
    return field.type in ("text", "name", "file")


def display(field: Field, value: FieldValue, playbook: Playbook) -> str:
    english = playbook.language == "en"
    if isinstance(value, bool):
        return playbook.say("yes" if value else "no")
    if isinstance(value, float):
        shown = f"{value:,.2f}" if round(value, 2) == value else f"{value:,}"
        return shown if english else shown.translate(str.maketrans(",.", ".,"))
    text = str(value)
    match field.type:
        case "date":
            try:
                return date.fromisoformat(text).strftime("%B %d, %Y" if english else "%d/%m/%Y")
            except ValueError:  # It was typed as text, before the field became a date.
                return text
        case "cpf":
            return str(cpf.format(text))
        case "cnpj":
            return str(cnpj.format(text))
        case "cep":
            return f"{text[:5]}-{text[5:]}"
        case "file":
            return playbook.say("summary_file")
    return text if len(text) <= 300 else f"{text[:300]}…"
