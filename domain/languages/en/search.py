"""What searching needs to know of English."""

from domain.knowledge.words import SearchWords

SEARCH = SearchWords(
    stop_words="STOPWORDS_EN_PLUS",
    chatter="""
        hi hello hey please pls thanks would could like want need know tell explain question wondering get
        got u ur anyone much many work works way offer possible guys
    """,
    greeting="good (morning|afternoon|evening)",
    synonyms="price cost fee charge, address location located",
)
