"""Field types. Each reads, validates and shows one kind of value."""

FieldValue = bool | int | float | str
