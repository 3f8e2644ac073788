"""What health checks and metrics read from the store."""

import time
from dataclasses import dataclass

from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.table.backends import check_writable, is_prepared
from activities.adapters.table.port import Table
from activities.config import Config
from activities.services.alerts import Alerts
from domain.session import Session
from domain.states import SessionState

MOST_WAITING = 1000
# Anyone may ask whether Prosa is ready, and must not be able to keep the store writing.
WRITE_EVERY_SECONDS = 1


@dataclass
class Monitor:
    alerts: Alerts
    config: Config
    sessions: Sessions
    table: Table

    def __post_init__(self) -> None:
        self._write_at = 0.0

    async def check_store(self) -> None:
        await is_prepared(self.table)
        if time.monotonic() >= self._write_at:
            self._write_at = time.monotonic() + WRITE_EVERY_SECONDS
            try:
                await check_writable(self.table, self.config.store_url)
            except BaseException:
                self._write_at = 0
                raise

    async def waiting(self) -> list[Session]:
        return (await self.sessions.in_state(SessionState.HANDOFF_PENDING, limit=MOST_WAITING))[0]
