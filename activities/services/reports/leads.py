"""Confirmed leads, as a spreadsheet that is written while it is read."""

import asyncio
import csv
import io
import json
import re
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from activities.adapters.store.conversation.sessions import Sessions, stamp
from domain.fields.stored import display
from domain.playbook.model import Field, Playbook
from domain.session import Session

COLUMNS = [
    "session_id", "id_context", "created_at", "state", "owner", "close_reason",
    "contact_name", "contact_phone", "contact_email", "topic",
]  # fmt: skip

# With their punctuation, a spreadsheet keeps these as text, leading zeros included.
_PUNCTUATED = ("cpf", "cnpj", "cep")


@dataclass
class Leads:
    sessions: Sessions

    async def as_csv(
        self, playbooks: Sequence[Playbook], since: date | None, delimiter: str
    ) -> AsyncIterator[str]:
        """Sessions begun from that day on whose customer accepted the summary, a context at a time."""
        columns = list(dict.fromkeys(id for playbook in playbooks for id in _fields(playbook)))
        # The mark is how Excel knows UTF-8.
        yield "\ufeff" + _lines([[*COLUMNS, *columns, "other_fields"]], delimiter)
        between = (stamp(datetime.combine(since, time(), UTC)) if since else "0", "~")
        for playbook in playbooks:
            cursor, is_first = None, True
            while is_first or cursor:
                sessions, cursor = await self.sessions.leads(playbook.id, between=between, cursor=cursor)
                is_first = False
                yield _lines((_row(playbook, each, columns) for each in sessions), delimiter)
                # SQLite's reads never wait, so a long export would hold up every turn of this process.
                await asyncio.sleep(0)


def _fields(playbook: Playbook) -> dict[str, Field]:
    questions = (field for topic in playbook.topics for field in topic.questions)
    return {field.id: field for field in (*playbook.collect, *questions)}


def _row(playbook: Playbook, session: Session, columns: list[str]) -> list[object]:
    sender, fields = session.sender, dict(session.progress.fields)
    for id, field in _fields(playbook).items():
        if field.type in _PUNCTUATED and id in fields:
            fields[id] = display(field, fields[id], playbook)
    created_at = session.created_at.astimezone(playbook.zone).strftime("%Y-%m-%d %H:%M:%S")
    answers = [fields.pop(id, None) for id in columns]
    return [
        *(session.id, playbook.id, created_at, session.state, session.owner, session.close_reason),
        *(sender.name, sender.phone, sender.email, session.progress.topic),
        *answers,
        json.dumps(fields, ensure_ascii=False) if fields else None,
    ]


def _lines(rows: Iterable[Sequence[object]], delimiter: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerows([_cell(value, delimiter) for value in row] for row in rows)
    return text.getvalue()


def _cell(value: object, delimiter: str) -> object:
    if isinstance(value, str):
        # A formula may start the cell, or start after what another locale takes for a cell's end.
        return re.sub(r"(^|[,;\t\r\n])(?=[ \"]*[=+\-@＝＋－＠])", r"\1'", value)
    # Where cells are parted by semicolons, the comma is the decimal mark.
    return str(value).replace(".", ",") if isinstance(value, float) and delimiter == ";" else value
