"""The conversations that have work left, found without an index, for which every turn would pay."""

from collections import defaultdict
from typing import Literal

from activities.adapters.store.contacts import contact_key
from activities.adapters.table.port import Table
from domain.session import ConversationId

Work = Literal["conversation", "events"]


class Unfinished:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def all(self) -> dict[ConversationId, set[Work]]:
        """Those with an open session, a gate or an outbox, and those with events for the CRM."""
        found, prefix = defaultdict[ConversationId, set[Work]](set), contact_key("").pk
        async for key in self._table.keys(prefix):
            match key.sk.split("#"):
                case ["IN", context, "STATE", *_] | ["IN", context, "EVENT", "retrying", *_]:
                    conversation = ConversationId(context=context, contact=key.pk.removeprefix(prefix))
                    found[conversation].add("events" if key.sk.split("#")[2] == "EVENT" else "conversation")
        return found
