"""The English words of spreadsheets, and of questions about data."""

from domain.languages.lexicon import words

WORDS = {
    "totals": words("total totals subtotal") | {"grand total"},
    "figures": words("much many total sum average highest lowest top most list"),
    # How the words for a business's usual figures begin.
    "measures": words("revenue profit turnover sell sold stock overdue"),
    "structure": words("table tables column columns field fields mean means stored"),
    "defining": {"what is a", "what is an", "what is meant"},
}
