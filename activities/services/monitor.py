"""What health checks and metrics read from the store."""

from dataclasses import dataclass

from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.table.backends import is_prepared
from activities.adapters.table.port import Table
from activities.services.alerts import Alerts
from domain.session import Session
from domain.states import SessionState

MOST_WAITING = 1000


@dataclass
class Monitor:
    alerts: Alerts
    sessions: Sessions
    table: Table

    async def check_store(self) -> None:
        await is_prepared(self.table)

    async def waiting(self) -> list[Session]:
        return (await self.sessions.in_state(SessionState.HANDOFF_PENDING, limit=MOST_WAITING))[0]
