"""Um ERP de brinquedo, em memória, no lugar do sistema do provedor: `python erp.py [PORTA]`."""

import json
import sys
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

CLIENTES = {
    "52998224725": {"id": 42, "nome": "Ana", "bloqueado": False},
    "11144477735": {"id": 43, "nome": "Bruno", "bloqueado": True},
}
# Nenhum banco aceita este código.
PIX = "00020126360014BR.GOV.BCB.PIX0114EXEMPLO-FIBRAVIVA5204000053039865406109.905802BR6304ABCD"

queda: dict[str, str] = {}
chamados: dict[int, dict[str, object]] = {}


def daqui_a(dias: int) -> str:
    return f"{datetime.now().astimezone() + timedelta(days=dias):%Y-%m-%d}"


def pdf(texto: str) -> bytes:
    """Uma página com uma linha."""
    linha = f"BT /F 16 Tf 40 150 Td ({texto}) Tj ET"
    objetos = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 500 200]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(linha)}>>\nstream\n{linha}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    corpo, indice = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for numero, objeto in enumerate(objetos, 1):
        indice += f"{len(corpo):010} 00000 n \n"
        corpo += f"{numero} 0 obj\n{objeto}\nendobj\n"
    return f"{corpo}{indice}trailer<</Size 6/Root 1 0 R>>\nstartxref\n{len(corpo)}\n%%EOF\n".encode()


def responder(metodo: str, caminho: list[str], dados: dict[str, Any]) -> tuple[int, object]:
    match metodo, caminho:
        case "GET", ["queda"] if queda:
            return 200, queda
        case "POST", ["queda"]:
            queda.update(regiao="Vila Nova", previsao="em duas horas")
            return 201, queda
        case "DELETE", ["queda"]:
            queda.clear()
            return 200, queda
        case "GET", ["clientes", cpf] if cpf in CLIENTES:
            return 200, CLIENTES[cpf]
        case "GET", ["clientes", cpf, "fatura"] if cpf in CLIENTES:
            caminho_do_pdf = f"/faturas/fatura-{CLIENTES[cpf]['id']}.pdf"
            return 200, {"valor": 109.9, "vencimento": daqui_a(5), "pix": PIX, "pdf": caminho_do_pdf}
        case "GET", ["faturas", _]:
            return 200, pdf("Fibra Viva: fatura de exemplo, R$ 109,90")
        case "POST", ["chamados"]:
            novo: dict[str, object] = {"protocolo": 5001 + len(chamados), "dia": daqui_a(1)}
            return (201, novo) if chamados.setdefault(dados["cliente"], novo) is novo else (409, None)
    return 404, None


class Erp(BaseHTTPRequestHandler):
    def atender(self) -> None:
        dados = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        status, resposta = responder(self.command, urlsplit(self.path).path.split("/")[1:], dados)
        self.send_response(status)
        self.send_header(
            "Content-Type", "application/pdf" if isinstance(resposta, bytes) else "application/json"
        )
        self.end_headers()
        self.wfile.write(resposta if isinstance(resposta, bytes) else json.dumps(resposta).encode())

    do_GET = do_HEAD = do_POST = do_DELETE = atender


if __name__ == "__main__":
    porta = int(sys.argv[1]) if sys.argv[1:] else 8102
    print(f"ERP em http://127.0.0.1:{porta}", flush=True)
    ThreadingHTTPServer(("127.0.0.1", porta), Erp).serve_forever()
