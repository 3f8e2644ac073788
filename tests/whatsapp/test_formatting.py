import pytest

from domain.whatsapp.formatting import formatted

PIX = "00020126360014BR.GOV.BCB.PIX0114+5511955550101520400005303986 62070503***63041D3D"


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("**Pix** e __cartão__ em ***10x***. ~~Cheque~~", "*Pix* e *cartão* em *_10x_*. ~Cheque~"),
        ("**Valor:** R$ 10 (**à vista**)", "*Valor:* R$ 10 (*à vista*)"),
        ("Veja a [**taxa**](https://a.example/j_(1) \"Juros\").", "Veja a *taxa* (https://a.example/j_(1))."),
        ("[a@example.com](mailto:a@example.com) <https://a.example>", "a@example.com https://a.example"),
        ("## Como **pagar**\r\nPix\r\n\r\n---\r\n\r\n- **um**", "*Como pagar*\nPix\n\n- *um*"),
        ("Descontos:\n\n| Forma | Desconto |\n|:--|--:|\n| **Pix** | 5% |\n| Boleto | |\n\nFim",
         "Descontos:\n\n- Forma: *Pix*; Desconto: 5%\n- Forma: Boleto\n\nFim"),
        ("```sh\nls **/*.py\n```", "```ls **/*.py```"),
    ],
)  # fmt: skip
def test_markdown_goes_out_in_whatsapps_own_formatting(markdown, shown):
    assert formatted(markdown) == shown


@pytest.mark.parametrize(
    "text",
    [
        "*Negrito*, _itálico_ e ~riscado~, como no WhatsApp",
        "Enviei para j**o@empresa.com e m**a@empresa.com",
        "CPF ***.456.789-** ou ***.***.789-**, cartão **** 1234",
        f"{PIX}\n{PIX} {PIX}",
        "https://a.example/__a__/**b** e `**código**`",
        "#123 foi aberto\n1. Sim\n2. Não",
        "Assinatura: ________",
        "---",
    ],
)
def test_what_only_looks_like_markdown_stays(text):
    assert formatted(text) == text
