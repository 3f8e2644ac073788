"""A language is one folder: the words that the rules read, and the phrases that Prosa says."""

from domain.languages.cues import Cue
from domain.languages.en.words import ENGLISH
from domain.languages.folding import fold
from domain.languages.lexicon import Lexicon
from domain.languages.pt_br.words import PORTUGUESE

__all__ = ["LEXICONS", "Cue", "Lexicon", "fold"]

LEXICONS = {"pt-BR": PORTUGUESE, "en": ENGLISH}
