"""One of a field's options."""

from typing import NamedTuple


class Choice(NamedTuple):
    # What is stored.
    id: str | int
    # What the customer sees, and picks it by.
    label: str
