"""Scheduling a spreadsheet's rows. One that is refused does not stop the others."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from activities.adapters.store.outreach.messages import OutreachStore
from activities.adapters.temporal.dispatchers import Dispatchers
from activities.services.outreach.recipients import Recipients
from activities.services.outreach.scheduling import Scheduler
from domain.errors import Conflict, Invalid, NotFound
from domain.outreach.message import Outreach, OutreachStatus
from domain.outreach.sheet_rows import RowReading, SheetRow
from domain.playbook.templates import fill_template


class RowResult(BaseModel):
    status: OutreachStatus | Literal["refused"]
    id: str | None = None
    # An earlier run took it, and `status` is what has become of it.
    is_repeat: bool = False
    detail: str | None = None
    text: str | None = None
    send_at: AwareDatetime | None = None
    # The headers of the cells that fill a field, a parameter or a placeholder.
    used: list[str] = []


@dataclass
class SheetSending:
    dispatchers: Dispatchers
    recipients: Recipients
    scheduler: Scheduler
    store: OutreachStore

    async def take(self, rows: list[SheetRow], *, dry_run: bool) -> list[RowResult]:
        results, due = [], dict[str, datetime]()
        # One at a time, so that a long sheet takes the store from no live conversation.
        for row in rows:
            result, outreach = await self._try(row, dry_run)
            results.append(result)
            if outreach and outreach.status is OutreachStatus.SCHEDULED and not dry_run:
                due[outreach.line] = min(outreach.send_at, due.get(outreach.line, outreach.send_at))
        for line, at in due.items():
            await self.dispatchers.wake(line, at)
        return results

    async def _try(self, row: SheetRow, dry_run: bool) -> tuple[RowResult, Outreach | None]:
        try:
            return await self._take(row, dry_run)
        except ValidationError as error:
            first = error.errors()[0]
            detail = (
                ": ".join([*map(str, first["loc"][:2]), first["msg"].removeprefix("Value error, ")]) + "."
            )
        except ValueError as error:
            detail = str(error)
        except (Conflict, Invalid, NotFound) as error:
            detail = error.detail
        return RowResult(status="refused", detail=detail), None

    async def _take(self, row: SheetRow, dry_run: bool) -> tuple[RowResult, Outreach | None]:
        playbook = await self.recipients.playbook(row.id_context)
        reading = RowReading(playbook, row, datetime.now(UTC))
        request = reading.request()
        id, used = self.scheduler.id_for(request), sorted(reading.used)
        if first := await self.store.first_answer(id):
            stored = await self.store.get(id)
            return RowResult(status=(stored or first).status, id=id, is_repeat=True, used=used), stored
        outreach = await self.scheduler.draft(id, request, "sheet")
        if not dry_run:
            await self.scheduler.add(outreach)
        text = (
            fill_template(playbook, outreach.template, outreach.params)[1]
            if outreach.template
            else outreach.text
        )
        send_at = outreach.send_at.astimezone(playbook.zone)
        return RowResult(status=outreach.status, id=id, text=text, send_at=send_at, used=used), outreach
