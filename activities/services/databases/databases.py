"""A playbook's databases: loading them ahead of need, and running its query steps."""

import json
from dataclasses import dataclass

import structlog

from activities.adapters.databases.engines import Engines
from activities.adapters.playbook.folder import Playbooks
from activities.adapters.steps.outcomes import TOO_LARGE, Answered, CallFailed
from activities.services.alerts import Alerts
from domain.databases.tables import QueryFailed
from domain.playbook.model import Playbook
from domain.steps.calls import MAX_RESULT_BYTES, Call

log = structlog.get_logger()


@dataclass
class Databases:
    alerts: Alerts
    engines: Engines
    playbooks: Playbooks

    async def prepare(self) -> None:
        """For a worker's start, so that the first question does not wait for a file to load."""
        for playbook in self.playbooks.all():
            for name in playbook.databases:
                try:
                    for remark in (await self.engines.engine(playbook, name)).remarks:
                        log.info("database_read", context=playbook.id, database=name, remark=remark)
                    await self.engines.tables(playbook, name)
                except QueryFailed as failure:
                    await self.alert(playbook, name, failure)

    async def run_step(self, playbook: Playbook, call: Call) -> Answered:
        """Raises `CallFailed`."""
        parameters = call.data if isinstance(call.data, dict) else {}
        try:
            rows = await self.engines.run(playbook, call.target, call.text, parameters)
        except QueryFailed as failure:
            raise CallFailed(failure.cause.rstrip("."), is_final=not failure.is_passing) from None
        value = rows.as_json()
        if rows.is_cut or len(json.dumps(value, ensure_ascii=False).encode()) > MAX_RESULT_BYTES:
            raise CallFailed(TOO_LARGE, is_final=True)
        return Answered(value)

    async def alert(self, playbook: Playbook, name: str, failure: QueryFailed) -> None:
        detail = f"In {playbook.id}, the database {name} failed: {failure.cause.rstrip('.')}."
        await self.alerts.raise_alert(f"database:{playbook.id}:{name}", detail)
