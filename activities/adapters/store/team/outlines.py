"""The outline of every playbook that has been served, so that its sessions outlive its file."""

import json
from functools import lru_cache

from activities.adapters.table.port import Key, Put, Table, query_all
from domain.playbook.model import Playbook
from domain.team.outline import outline_of

# The ids are apart from the outlines, since every page of the console reads them all.
_IDS = "OUTLINES"


class Outlines:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def ids(self) -> list[str]:
        return [item["SK"] for item in await query_all(self._table, _IDS)]

    async def get(self, id: str) -> Playbook:
        """The defaults, for a playbook that was removed before it had an outline."""
        item = await self._table.get(_key(id))
        return _parsed(item["data"] if item else json.dumps({"id": id}))

    async def put(self, playbook: Playbook) -> None:
        await self.add_id(playbook.id)
        await self._table.transact([Put(_key(playbook.id), {"data": json.dumps(outline_of(playbook))})])

    async def add_id(self, id: str) -> None:
        await self._table.transact([Put(Key(_IDS, id), {})])


def _key(id: str) -> Key:
    return Key(f"OUTLINE#{id}", "OUTLINE")


@lru_cache(maxsize=64)
def _parsed(data: str) -> Playbook:
    return Playbook.model_validate(json.loads(data))
