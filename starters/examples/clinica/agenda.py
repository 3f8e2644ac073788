"""Uma agenda de brinquedo, em memória, no lugar do sistema da clínica: `python agenda.py [PORTA]`."""

import json
import sys
from datetime import date, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from threading import Lock
from typing import Any
from urllib.parse import parse_qsl, urlsplit

PACIENTES = {"52998224725": {"nome": "Ana"}, "11144477735": {"nome": "Bruno"}}
HORARIOS = ["09:00", "10:00", "11:00", "14:00", "15:00", "16:00"]

consultas: dict[str, dict[str, Any]] = {}
protocolos = count(1001)
# A resposta já dada a cada Idempotency-Key. É isto que permite `idempotent: true` no playbook.
respondidos: dict[str, tuple[int, object]] = {}
trava = Lock()


def livres(dia: str) -> list[str]:
    if date.fromisoformat(dia).isoweekday() == 7:
        return []
    agora = f"{datetime.now().astimezone():%Y-%m-%d %H:%M}"
    ocupados = [consulta["hora"] for consulta in consultas.values() if consulta["dia"] == dia]
    return [hora for hora in HORARIOS if hora not in ocupados and f"{dia} {hora}" > agora]


def opcao(consulta: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": consulta["id"],
        "label": f"{date.fromisoformat(consulta['dia']):%d/%m} às {consulta['hora']}",
    }


def responder(metodo: str, caminho: list[str], dados: dict[str, Any]) -> tuple[int, object]:
    match metodo, caminho:
        case "GET", ["pacientes", cpf] if cpf in PACIENTES:
            return 200, PACIENTES[cpf]
        case "GET", ["livres"]:
            return 200, livres(dados["dia"])
        case "GET", ["consultas"]:
            return 200, [
                opcao(consulta) for consulta in consultas.values() if consulta["cpf"] == dados["cpf"]
            ]
        case "POST" | "PUT", ["consultas", *_] if dados["hora"] not in livres(dados["dia"]):
            return 409, None
        case "POST", ["consultas"]:
            id = next(protocolos)
            consultas[str(id)] = dados | {"id": id}
            return 201, consultas[str(id)]
        case "PUT", ["consultas", qual] if qual in consultas:
            consultas[qual] |= dados
            return 200, consultas[qual]
        case "DELETE", ["consultas", qual] if qual in consultas:
            return 200, consultas.pop(qual)
    return 404, None


class Agenda(BaseHTTPRequestHandler):
    def atender(self) -> None:
        url, chave = urlsplit(self.path), self.headers.get("Idempotency-Key", "")
        corpo = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        dados = json.loads(corpo) if corpo else dict(parse_qsl(url.query))
        with trava:
            status, resposta = respondidos.get(chave) or responder(
                self.command, url.path.split("/")[1:], dados
            )
            if chave:
                respondidos[chave] = status, resposta
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(resposta).encode())

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = atender


if __name__ == "__main__":
    porta = int(sys.argv[1]) if sys.argv[1:] else 8101
    print(f"Agenda em http://127.0.0.1:{porta}", flush=True)
    ThreadingHTTPServer(("127.0.0.1", porta), Agenda).serve_forever()
