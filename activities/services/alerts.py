"""Trouble that an admin must see: it is logged, and kept for the console and `prosa doctor`."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

import structlog

from activities.adapters.store.alerts import AlertStore
from activities.adapters.store.conversation.state import ConversationStore
from domain.alerts import Alert
from domain.conversation.payloads import Parked
from domain.errors import Unavailable

log = structlog.get_logger()


@dataclass
class Alerts:
    conversation_store: ConversationStore
    store: AlertStore

    async def raise_alert(self, kind: str, detail: str) -> None:
        """It replaces the last alert of its kind. `detail` must hold nothing personal."""
        log.error("alert", kind=kind, detail=detail)
        with suppress(Unavailable):
            await self.store.put(Alert(kind=kind, detail=detail, at=datetime.now(UTC)))

    async def recent(self) -> list[Alert]:
        return await self.store.all()

    async def dismiss(self, kind: str) -> None:
        await self.store.delete(kind)

    async def parked(self, limit: int, cursor: str | None) -> tuple[list[Parked], str | None]:
        """Input that could not be handled, and was kept."""
        return await self.conversation_store.parked(limit, cursor)
