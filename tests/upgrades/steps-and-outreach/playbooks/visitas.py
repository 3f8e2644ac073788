"""A agenda de visitas da demonstração. Cada função recebe as respostas e a chave da chamada."""

import os
import sqlite3
import tempfile
from pathlib import Path
from typing import Any

HORARIOS = ["09:00", "11:00", "14:00", "16:00"]


def livres(values: dict[str, Any], key: str) -> list[str]:
    ocupados = {hora for (hora,) in _agenda().execute("SELECT hora FROM visitas WHERE dia = :dia", values)}
    return [hora for hora in HORARIOS if hora not in ocupados]


def marcar(values: dict[str, Any], key: str) -> dict[str, int] | None:
    """A mesma chave devolve a mesma visita, então repetir a chamada não marca duas."""
    agenda = _agenda()
    agenda.execute("INSERT OR IGNORE INTO visitas VALUES (?, ?, ?)", (key, values["dia"], values["hora"]))
    visita = agenda.execute("SELECT rowid FROM visitas WHERE chave = ?", (key,)).fetchone()
    return {"protocolo": 1000 + visita[0]} if visita else None


def _agenda() -> sqlite3.Connection:
    """Fica na pasta de dados de `prosa dev`."""
    _, _, banco = os.environ.get("PROSA_STORE_URL", "").partition("sqlite://")
    pasta = Path(banco).parent if banco.startswith("/") else Path(tempfile.gettempdir())
    agenda = sqlite3.connect(pasta / "visitas.db", isolation_level=None)
    agenda.execute("CREATE TABLE IF NOT EXISTS visitas (chave UNIQUE, dia, hora, UNIQUE (dia, hora))")
    return agenda
