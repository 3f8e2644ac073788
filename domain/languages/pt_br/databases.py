"""The Portuguese words of spreadsheets, and of questions about data."""

from domain.languages.lexicon import words

WORDS = {
    "totals": words("total totais subtotal soma") | {"total geral", "sub-total"},
    "figures": words("quanto quanta quantos quantas total soma media maior menor ranking mais liste"),
    # How the words for a business's usual figures begin.
    "measures": words("fatur lucr receita vendemos vendeu vendid estoque inadimpl"),
    "structure": words("tabela tabelas coluna colunas campo campos significa guarda armazena"),
    "defining": {"o que e", "o que sao", "que quer dizer"},
}
