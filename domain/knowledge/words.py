"""What searching needs to know of a language."""

from typing import NamedTuple


class SearchWords(NamedTuple):
    # The name of its list in bm25s.
    stop_words: str
    # What people wrap a question in, beyond the library's stop words.
    chatter: str
    # Verbs that people ask with, and that the answer seldom repeats.
    light_verbs: str
    greeting: str
    # A pattern for asking the price with no word for it, and that word.
    how_much: str
    price: str
    # Before a word that nobody knows, these show that it is a place.
    before_places: str
    # Words that make a heading a question, with or without the mark.
    asking: str
    # Words that ask for a number, a date or a sum.
    asking_figures: str
    # Words that ask for the same thing in any business, with a comma between groups.
    synonyms: str
    # Words that may stand for each other in a question, beyond the lexicon's thesaurus. Grouped likewise.
    related: str
    # `typed:meant`. A stemmer knows suffixes by their accents, which people leave out, and misses some.
    endings: str = ""
