"""The latest trouble of each kind."""

from datetime import timedelta

from activities.adapters.table.port import Delete, Key, Put, Table, query_all
from domain.alerts import Alert

ALERTS_LAST = timedelta(days=7)


class AlertStore:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def put(self, alert: Alert) -> None:
        ttl = int((alert.at + ALERTS_LAST).timestamp())
        await self._table.transact(
            [Put(Key("ALERTS", alert.kind), {"data": alert.model_dump_json(), "ttl": ttl})]
        )

    async def delete(self, kind: str) -> None:
        await self._table.transact([Delete(Key("ALERTS", kind))])

    async def all(self) -> list[Alert]:
        alerts = (Alert.model_validate_json(item["data"]) for item in await query_all(self._table, "ALERTS"))
        return sorted(alerts, key=lambda alert: alert.at, reverse=True)
