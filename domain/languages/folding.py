"""The one way in which text is compared without its accents and case."""

import unicodedata


def fold(text: str) -> str:
    """Stored search terms are made with this, so a change would leave them unfindable."""
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)).casefold()
