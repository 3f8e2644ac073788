"""What the rules know of each language, as data."""

from domain.languages.en.words import ENGLISH
from domain.languages.lexicon import Cue, Lexicon
from domain.languages.pt_br.words import PORTUGUESE

__all__ = ["LEXICONS", "Cue", "Lexicon"]

LEXICONS = {"pt-BR": PORTUGUESE, "en": ENGLISH}
