"""One class for each `type` that a playbook's field may have."""

from domain.fields.types import base, choices, dates, identifiers, names, numbers, plain
from domain.playbook.field import Field

# In the order in which they claim a message's words. Telling shapes come first, so that the digits of a
# phone or a date are not counted as an amount.
TYPES: dict[str, type[base.ValueType]] = {
    "email": identifiers.EmailType,
    "cnpj": identifiers.CnpjType,
    "cpf": identifiers.CpfType,
    "phone": identifiers.PhoneType,
    "cep": identifiers.CepType,
    "date": dates.DateType,
    "time": dates.TimeType,
    "integer": numbers.IntegerType,
    "number": numbers.NumberType,
    "choice": choices.ChoiceType,
    "boolean": plain.BooleanType,
    "name": names.NameType,
    "text": plain.TextType,
    "file": plain.FileType,
}


def type_of(field: Field) -> base.ValueType:
    return TYPES[field.type](field)
