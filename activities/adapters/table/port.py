"""The single-table port. DynamoDB's rules bind both back ends, so what passes on one passes on the other."""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

MAX_ITEM_BYTES = 400 * 1024
MAX_TRANSACTION_ITEMS = 100

Value = str | int | bool
# Flat, and without floats. It holds PK and SK, and may hold GSI<n>PK, GSI<n>SK and `ttl` (epoch seconds).
Item = dict[str, Any]
# Attributes that must be equal to these; None means absent.
Expect = Mapping[str, Value | None]
Index = Literal["GSI1", "GSI2", "GSI3"]

ABSENT: Expect = {"PK": None}


class Key(NamedTuple):
    pk: str
    sk: str

    @classmethod
    def of(cls, item: Item) -> "Key":
        return cls(item["PK"], item["SK"])


@dataclass(frozen=True, slots=True)
class Put:
    """Replace the whole item. Attributes that are None are left out."""

    key: Key
    attributes: Mapping[str, Value | None]
    expect: Expect = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Update:
    """Change some attributes (None removes one) and add to counters, creating the item if need be."""

    key: Key
    set: Mapping[str, Value | None] = field(default_factory=dict)
    add: Mapping[str, int] = field(default_factory=dict)
    expect: Expect = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Delete:
    key: Key
    expect: Expect = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Check:
    key: Key
    expect: Expect


Operation = Put | Update | Delete | Check


@dataclass(frozen=True, slots=True)
class Page:
    items: list[Item]
    # An opaque, URL-safe cursor; None after the last page.
    next: str | None


class ConditionFailed(Exception):
    """An expectation did not hold, and nothing was written."""


class Table(Protocol):
    """Reads by key and by partition are consistent. An index may lag, and an expired item may linger.

    A back end that cannot be reached raises `Unavailable`; a bad cursor raises `Invalid`.
    """

    async def create(self) -> None:
        """Create the table and its indexes, unless they exist."""

    async def get(self, key: Key) -> Item | None: ...

    async def get_many(self, keys: Sequence[Key]) -> dict[Key, Item]:
        """Any number of keys, repeats allowed. Those that do not exist are left out."""

    async def query(
        self,
        partition: str,
        *,
        index: Index | None = None,
        prefix: str = "",
        between: tuple[str, str] | None = None,
        descending: bool = False,
        limit: int = 100,
        cursor: str | None = None,
    ) -> Page:
        """One page of a partition by sort key, within `prefix` or `between` (inclusive), not both.

        An index holds keys only (the table's and its own), so that changing any other attribute costs no
        index write. Follow it with `get_many`.
        """

    def keys(self, prefix: str) -> AsyncIterator[Key]:
        """Of every partition that starts so. On DynamoDB it reads the whole table: no request may call it."""

    async def transact(self, operations: Sequence[Operation]) -> None:
        """All or nothing, one operation per item. Raises `ConditionFailed`."""

    async def close(self) -> None: ...


async def query_all(table: Table, partition: str, **options: Any) -> list[Item]:
    """Every page of a partition that is known to be small."""
    items: list[Item] = []
    cursor = None
    while True:
        page = await table.query(partition, cursor=cursor, limit=1000, **options)
        items += page.items
        if not (cursor := page.next):
            return items
