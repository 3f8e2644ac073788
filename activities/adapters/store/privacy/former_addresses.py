"""The phones and channel ids that a user no longer has, so that their erasure finds what they said there."""

from datetime import UTC, datetime

from activities.adapters.table.port import Key, Operation, Put, Table, query_all
from domain.access.user_addresses import Address, addresses_of
from domain.access.users import User

_PREFIX = "FORMER#"


def _partition(user: str) -> str:
    """Beside the links to the user's contacts, with which these are erased."""
    return f"CONTACTS#{user}"


def note_former_addresses(old: User | None, new: User) -> list[Operation]:
    """For the transaction that stores `new`."""
    until = {"until": datetime.now(UTC).isoformat()}
    lost = addresses_of(old) - addresses_of(new) if old else set()
    return [Put(Key(_partition(new.id), f"{_PREFIX}{kind}#{value}"), until) for kind, value in lost]


class FormerAddresses:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def of(self, user: str) -> dict[Address, datetime]:
        """With when each stopped being theirs."""
        items = await query_all(self._table, _partition(user), prefix=_PREFIX)
        return {
            Address(*item["SK"].split("#", 2)[1:]): datetime.fromisoformat(item["until"]) for item in items
        }
