"""What searching needs to know of English."""

from domain.knowledge.words import SearchWords

SEARCH = SearchWords(
    stop_words="STOPWORDS_EN_PLUS",
    chatter="""
        hi hello hey please pls thanks would could like want need know tell explain question wondering get
        got u ur anyone much many work works way offer possible guys
    """,
    light_verbs="find receive submit ask apply spend takes long allowed entitled access happens",
    greeting="good (morning|afternoon|evening)",
    asking="how what which when where who why can do does i my you",
    asking_figures="much many long when price cost fee limit deadline hours time phone",
    how_much=r"(?<=\bhow )much(?= (?:is|are|for|would|will)\b|$)",
    price="price",
    before_places="in",
    related="""split instalments installments, free charged, salary pay payday, gift present,
        allowed forbidden""",
    synonyms="price cost fee charge, address location located",
)
