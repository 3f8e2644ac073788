"""DynamoDB's limits and the cursor, applied before either back end is asked, so that both refuse alike."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self, get_args

from pydantic import TypeAdapter
from pydantic_core import to_json

from activities.adapters.table.port import (
    MAX_ITEM_BYTES,
    MAX_TRANSACTION_ITEMS,
    Check,
    Index,
    Item,
    Key,
    Operation,
    Page,
    Put,
    Update,
    Value,
)
from domain.errors import Invalid, TooLarge

INDEXES: tuple[Index, ...] = get_args(Index)
MAX_TRANSACTION_BYTES = 4 * 1024 * 1024
MAX_PAGE_BYTES = 1024 * 1024
_KEY_BYTES = {
    f"{index}{part}": most for index in ("", *INDEXES) for part, most in (("PK", 2048), ("SK", 1024))
}
# The sort key in the table or index that is read, then the item's own key.
Position = tuple[str, str, str]
_POSITION = TypeAdapter(Position)


def item_of(key: Key, attributes: Mapping[str, Value | None]) -> Item:
    return {name: value for name, value in attributes.items() if value is not None} | {
        "PK": key.pk,
        "SK": key.sk,
    }


def check_key(key: Key) -> None:
    _check_key_part("PK", key.pk)
    _check_key_part("SK", key.sk)


def _check_key_part(name: str, value: object) -> None:
    if not isinstance(value, str) or not 0 < len(value.encode()) <= _KEY_BYTES[name]:
        raise Invalid("bad_key", f"An identifier must be text of 1 to {_KEY_BYTES[name]} bytes ({name}).")


def check_item(item: Item) -> int:
    """The item's size, as DynamoDB counts it."""
    size = 0
    for name, value in item.items():
        if name in _KEY_BYTES:
            _check_key_part(name, value)
        if isinstance(value, str):
            size += len(name) + len(value.encode())
        elif isinstance(value, int):
            size += len(name) + len(str(value)) // 2 + 2
        else:
            raise TypeError(f"{name} is a {type(value).__name__}; the store holds str, int and bool")
    if size > MAX_ITEM_BYTES:
        raise item_too_large()
    return size


def item_too_large() -> TooLarge:
    return TooLarge("item_too_large", f"A stored item may hold at most {MAX_ITEM_BYTES // 1024} KB.")


def check_transaction(operations: Sequence[Operation]) -> None:
    if len(operations) > MAX_TRANSACTION_ITEMS:
        raise ValueError(f"A transaction takes at most {MAX_TRANSACTION_ITEMS} operations")
    if len({operation.key for operation in operations}) < len(operations):
        raise ValueError("A transaction takes one operation per item")
    size = 0
    for operation in operations:
        match operation:
            case Put(key, attributes):
                size += check_item(item_of(key, attributes))
            case Update(key, changes, counters):
                if changes.keys() & counters or {"PK", "SK"} & {*changes, *counters}:
                    raise ValueError("An update names an attribute once, and never the key")
                size += check_item(item_of(key, {**changes, **counters}))
            case Check(_, expect) if not expect:
                raise ValueError("A check needs an expectation")
            case _:
                check_key(operation.key)
    if size > MAX_TRANSACTION_BYTES:
        raise TooLarge("transaction_too_large", "One write to the store may hold at most 4 MB.")


@dataclass(frozen=True, slots=True)
class Span:
    """The stretch of one partition that a query reads."""

    partition: str
    index: Index | None
    prefix: str
    between: tuple[str, str] | None
    after: Position | None

    @classmethod
    def of(
        cls,
        partition: str,
        index: Index | None,
        prefix: str,
        between: tuple[str, str] | None,
        cursor: str | None,
    ) -> Self:
        _check_key_part("PK", partition)
        for bound in between or ([prefix] if prefix else []):
            _check_key_part("SK", bound)
        if between and (prefix or between[0] > between[1]):
            raise ValueError("A query takes a prefix or two bounds in order, not both")
        try:
            after = _POSITION.validate_json(base64.urlsafe_b64decode(cursor + "==")) if cursor else None
        except ValueError:
            raise _bad_cursor() from None
        if after:
            sort, pk, sk = after
            check_key(Key(pk, sk))
            _check_key_part("SK", sort)
            inside = between[0] <= sort <= between[1] if between else sort.startswith(prefix)
            if not inside or not (index or (pk, sk) == (partition, sort)):
                raise _bad_cursor()
        return cls(partition, index, prefix, between, after)

    @property
    def names(self) -> tuple[str, str]:
        """The attributes that hold the partition and the sort key."""
        return f"{self.index or ''}PK", f"{self.index or ''}SK"

    def page(self, items: list[Item], limit: int, cut_short: bool) -> Page:
        """Back ends read one item past the limit, so that the last page is known to be the last."""
        if len(items) <= limit and not cut_short:
            return Page(items, None)
        last = items[:limit][-1]
        position = to_json([last[self.names[1]], last["PK"], last["SK"]])
        return Page(items[:limit], base64.urlsafe_b64encode(position).decode().rstrip("="))


def _bad_cursor() -> Invalid:
    return Invalid("bad_cursor", "The cursor is not one that this list gave. Start again without it.")
