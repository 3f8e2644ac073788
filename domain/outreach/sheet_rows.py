"""A spreadsheet's row as a request: which cell fills which field, parameter or placeholder."""

import hashlib
import json
import re
from contextlib import suppress
from datetime import date, datetime, time

from pydantic import BaseModel

from domain.errors import Invalid
from domain.fields import FieldValue
from domain.fields.stored import RefusedValueError, display, validate
from domain.languages.columns import is_blank, phone_in, plain
from domain.outreach.request import OutreachRequest
from domain.outreach.wording import checked_fields, topic_named
from domain.playbook.field import Field
from domain.playbook.model import Playbook

_PLACEHOLDER = re.compile(r"\{([^{}\n]{1,64})\}")
_DATE, _TIME, _TEXT = (Field(id="cell", ask="?", type=type) for type in ("date", "time", "text"))
# A spreadsheet takes these for numbers, and drops their leading zeros.
_DIGITS = {"cpf": 11, "cnpj": 14, "cep": 8}


class SheetRow(BaseModel, coerce_numbers_to_str=True):
    id_context: str
    phone: str = ""
    topic: str | None = None
    text: str | None = None
    template: str | None = None
    send_at: str | None = None
    account: str | None = None
    message_id: str | None = None
    # Another name for the same rows sends them again.
    campaign: str | None = None
    # All of its cells, by header. A workbook's dates and times come in ISO 8601.
    cells: dict[str, FieldValue | None] = {}


class RowReading:
    def __init__(self, playbook: Playbook, row: SheetRow, now: datetime) -> None:
        self._playbook, self._row, self._now = playbook, row, now
        self._headers = {plain(header): header for header in row.cells}
        self._fields = playbook.fields_of(topic_named(playbook, row.topic).id) if row.topic else ()
        # The headers of the columns that it has read.
        self.used: set[str] = set()

    def request(self) -> OutreachRequest:
        row = self._row
        cells = {field.id: self._value(field) for field in self._fields}
        fields = {id: value for id, value in cells.items() if value is not None}
        stored = checked_fields(self._playbook, row.topic, fields, self._now)
        params = [name for it in self._playbook.templates if it.name == row.template for name in it.params]
        wording = {
            "topic": row.topic,
            "fields": fields,
            "text": row.text and _PLACEHOLDER.sub(lambda found: self._shown(found[1], stored), row.text),
            "template": row.template,
            "params": {name: self._shown(name, stored) for name in params},
        }
        send_at = self._moment(row.send_at) if row.send_at else None
        # By what it says and not by its line, so that rows may be mended, added and sorted between two runs.
        said = json.dumps([wording | {"fields": stored}, send_at, row.campaign], sort_keys=True, default=str)
        message_id = row.message_id or f"sheet-{hashlib.sha256(said.encode()).hexdigest()[:32]}"
        addressing = {"id_context": row.id_context, "phone": row.phone, "from": row.account}
        return OutreachRequest.model_validate(
            wording | addressing | {"send_at": send_at, "message_id": message_id}
        )

    def _cell(self, *names: str) -> FieldValue | None:
        if not (header := next(filter(None, (self._headers.get(plain(name)) for name in names)), None)):
            return None
        self.used.add(header)
        cell = self._row.cells[header]
        if isinstance(cell, str):
            return None if is_blank(cell) else re.sub(r"[^\S\n]+", " ", cell)
        return cell

    def _value(self, field: Field) -> FieldValue | None:
        cell = self._cell(field.id, field.label)
        if cell is not None and field.type in _DIGITS and str(cell).isdecimal():
            return str(cell).zfill(_DIGITS[field.type])
        return phone_in(str(cell)) if cell is not None and field.type == "phone" else cell

    def _shown(self, name: str, stored: dict[str, FieldValue]) -> str:
        """As the summary would show it."""
        for field in self._fields:
            if field.id in stored and plain(name) in (plain(field.id), plain(field.label)):
                return display(field, stored[field.id], self._playbook)
        if (cell := self._cell(name)) is None:
            cause = "Its cell is empty" if plain(name) in self._headers else "The file has no such column"
            raise Invalid("no_value", f"There is nothing to put in {{{name}}}. {cause}.")
        if isinstance(cell, str) and re.fullmatch(r"\d{4}-\d\d-\d\d( \d\d:\d\d)?", cell):
            return f"{display(_DATE, cell[:10], self._playbook)}{cell[10:]}"
        # A whole number is as often an order's as an amount, so it gets no separators.
        return str(cell) if type(cell) in (int, str) else display(_TEXT, cell, self._playbook)

    def _moment(self, text: str) -> datetime:
        """One with no zone is on the playbook's clock, as whoever typed it meant."""
        playbook = self._playbook
        with suppress(ValueError):
            at = datetime.fromisoformat(text)
            return at if at.tzinfo else at.replace(tzinfo=playbook.zone)
        day, _, hour = text.rpartition(" ") if re.search(r" \d\d?[:h][\d:]*$", text) else (text, "", "")
        try:
            return datetime.combine(
                date.fromisoformat(str(validate(_DATE, day, playbook, self._now))),
                time.fromisoformat(str(validate(_TIME, hour or "00:00", playbook, self._now))),
                playbook.zone,
            )
        except RefusedValueError:
            raise Invalid(
                "bad_time", f"send_at: {text!r} is not a day and a time, as in 2027-03-31 09:00."
            ) from None
