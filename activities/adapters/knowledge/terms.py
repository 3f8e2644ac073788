"""From text to search terms: no case, no accents, no empty words, one stem for a word's forms."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

# What people wrap a question in, beyond the library's stop words.
_CHATTER = {
    "portuguese": """
        oi ola opa bom boa tarde noite favor pf pfv obrigado obrigada vc vcs ce q pq pra pro tb tbm ta to
        gostaria queria quero saber preciso precisa duvida pergunta dizer diz diga fala falar explica
        explicar informar pode podem posso poderia consigo consegue conseguem possivel quais quanto quanta
        quantos quantas onde cade porque sobre algum alguma ai aqui la entao agora antes ainda gente faz
        fazem fazer faco funciona ter dao dar vai vou sabe existe fica ficam coisa ne sim ah alias so
        acontece devo disso nisso vao peco pego mando vejo acho encontro
    """,
    "english": """
        hi hello hey please pls thanks would could like want need know tell explain question wondering get
        got u ur anyone much many work works way offer possible guys
    """,
}
# Words that ask for the same thing in any business.
_SYNONYMS = {
    "portuguese": [
        "preco valor custo custa custam cobram",
        "horario horas expediente abre abrem aberto",
        "prazo demora",
        "endereco localizacao",
    ],
    "english": ["price cost fee charge", "address location located"],
}
# The Portuguese stemmer knows suffixes by their accents, which people leave out, and misses some endings.
_ENDINGS = [
    (re.compile(f"{typed}$"), meant)
    for typed, meant in [
        ("c(ao|oes)", "ção"),
        ("(ao|oes)", "ão"),
        ("ave(l|is)", "ável"),
        ("ive(l|is)", "ível"),
        ("encias?", "ência"),
        ("(?<=...)ais", "al"),
        ("ens", "em"),
        ("(?<=...)amentos?", "ar"),
    ]
]
_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
# E-mail, Wi-Fi: typed as often without the hyphen.
_SHORT_PREFIX = re.compile(r"\b([a-z]{1,2})-(?=[a-z])")


def _fold(text: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()


class Terms:
    def __init__(self, language: str) -> None:
        from bm25s import stopwords

        self._language = "english" if language == "en" else "portuguese"
        common = stopwords.STOPWORDS_EN_PLUS if language == "en" else stopwords.STOPWORDS_PORTUGUESE
        self._empty = {*map(_fold, common), *_CHATTER[self._language].split()}
        self._stemmer = Stemmer.Stemmer(self._language, 0)
        groups = [[*map(self._root, group.split())] for group in _SYNONYMS[self._language]]
        self._same = {root: group[0] for group in groups for root in group}
        self.stem = lru_cache(maxsize=50_000)(self._stem)

    def words(self, text: str) -> list[str]:
        text = re.sub(
            r"\b(bom dia|good (morning|afternoon|evening))\b", "", _SHORT_PREFIX.sub(r"\1", _fold(text))
        )
        return [word for word in _WORD.findall(text) if word not in self._empty]

    def _stem(self, word: str) -> str:
        root = self._root(word)
        return self._same.get(root, root)

    def _root(self, word: str) -> str:
        if self._language == "portuguese":
            for ending, meant in _ENDINGS:
                word = ending.sub(meant, word)
        return _fold(self._stemmer.stemWord(word))
