"""Makes the samples and the demo's PDF again, with LibreOffice and Chromium: `python make.py`."""

import json
import subprocess
import tempfile
from datetime import date
from pathlib import Path

from markdown_it import MarkdownIt
from openpyxl import Workbook

HERE = Path(__file__).parent
# LibreOffice takes these divisions for a running header and footer.
PAGE = """<html lang="pt-BR"><head><meta charset="utf-8"><style>
@page {{ size: 148mm 210mm; margin: 15mm }} body {{ font: 10pt "DejaVu Sans" }} p {{ text-align: justify }}
</style></head><body>{header}{body}{footer}</body></html>"""
HEADER = '<div title="header"><p style="margin-bottom: 5mm">Uso interno, revisão 7</p></div>'
FOOTER = '<div title="footer"><p style="margin-top: 5mm">Página <sdfield type="PAGE">1</sdfield></p></div>'
COLUMNS = "<title>Manual</title><style>@page { size: A4 } body { columns: 2 } td { font-size: 10pt }</style>"
LOCKED = json.dumps(
    {
        "EncryptFile": {"type": "boolean", "value": "true"},
        "DocumentOpenPassword": {"type": "string", "value": "segredo"},
        "PageRange": {"type": "string", "value": "1"},
    }
)


def page(markdown: Path, header: str = HEADER, footer: str = FOOTER) -> str:
    body = MarkdownIt().enable("table").render(markdown.read_text())
    return PAGE.format(
        header=header, footer=footer, body=body.replace("<table>", '<table border="1" width="100%">')
    )


def convert(source: Path, target: Path, form: str) -> Path:
    with tempfile.TemporaryDirectory() as out:
        as_text = ["--infilter=HTML (StarWriter)"] if source.suffix == ".html" else []
        profile = f"-env:UserInstallation=file://{tempfile.gettempdir()}/prosa-samples"
        subprocess.run(
            ["soffice", profile, "--headless", *as_text, "--convert-to", form, "--outdir", out, source],
            check=True,
        )
        target.write_bytes(next(Path(out).glob(f"*{target.suffix}")).read_bytes())
    return target


def browse(source: Path, scratch: Path, *options: str) -> None:
    quiet = ["--headless", "--no-sandbox", "--disable-background-networking", "--disable-component-update"]
    subprocess.run(["chromium", *quiet, f"--user-data-dir={scratch}/browser", *options, source], check=True)


def as_word(markdown: Path, target: Path, scratch: Path) -> Path:
    (source := scratch / "source.html").write_text(page(markdown))
    return convert(source, target, "docx:MS Word 2007 XML")


def prices(target: Path) -> Path:
    book = Workbook()
    sheet = book.active
    rows = [
        ["Tabela de preços"],
        [],
        ["Código", "Produto", "Preço", "Desconto à vista", "Válido até"],
        [17, "Cadeira", 349.9, 0.05, date(2027, 3, 31)],
        [18, "Cadeira gamer", 1299, 0.1, date(2027, 3, 31)],
        [23, "Mesa retangular", 890.5, 0.05, date(2027, 6, 30)],
        [24, "Mesa de canto", 410, None, date(2027, 6, 30)],
        [31, "Armário de aço", 1150, 0.075, date(2027, 6, 30)],
    ]
    for row in rows:
        sheet.append(row)
    for row in sheet.iter_rows(min_row=4):
        for cell, pattern in zip(
            row, ["0000", "General", "[$R$-416] #,##0.00", "0.0%", "DD/MM/YYYY"], strict=True
        ):
            cell.number_format = pattern
    book.save(target)
    return target


def main(scratch: Path) -> None:
    word = as_word(HERE / "manual.md", HERE / "manual.docx", scratch)
    convert(word, HERE / "manual.pdf", "pdf")
    convert(word, HERE / "manual.html", "html")
    convert(word, HERE / "locked.pdf", f"pdf:writer_pdf_Export:{LOCKED}")
    browse(HERE / "manual.html", scratch, f"--screenshot={scratch / 'page.png'}", "--window-size=500,200")
    (scan := scratch / "scan.html").write_text('<img src="page.png">')
    convert(scan, HERE / "scanned.pdf", "pdf")
    travel = as_word(HERE / "viagens.md", scratch / "viagens.docx", scratch)
    convert(travel, HERE.parents[2] / "starters/demo/viagens.pdf", "pdf")
    sheet = convert(prices(scratch / "prices.xlsx"), HERE / "prices.xlsx", "xlsx:Calc MS Excel 2007 XML")
    # With semicolons and in Windows-1252, as a spreadsheet saves it in Brazil.
    convert(sheet, HERE / "prices.csv", "csv:Text - txt - csv (StarCalc):59,34,1")
    # Chromium prints its own header and footer, and here two columns.
    (source := scratch / "columns.html").write_text(
        page(
            HERE / "manual.md",
            COLUMNS,
            "",
        )
    )
    browse(source, scratch, f"--print-to-pdf={HERE / 'columns.pdf'}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
