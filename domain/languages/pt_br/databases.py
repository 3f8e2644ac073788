"""The Portuguese words of spreadsheets, and of questions about data."""

from domain.languages.lexicon import words

WORDS = {
    "totals": words("total totais subtotal soma") | {"total geral", "sub-total"},
    "figures": words("quanto quanta quantos quantas total soma media maior menor ranking faturamento liste"),
    "structure": words("tabela tabelas coluna colunas campo campos significa guarda armazena"),
}
