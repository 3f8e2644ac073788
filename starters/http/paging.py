"""Lists, a page at a time."""

import base64
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from fastapi import Query
from pydantic import BaseModel

from activities.adapters.keyring import Keyring
from domain.errors import Invalid

T = TypeVar("T")

Cursor = Annotated[str | None, Query(max_length=4096, description="The `next` of the page before")]
Limit = Annotated[int, Query(ge=1, le=1000)]


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = None


@dataclass
class SealedCursors:
    """The store's cursor names the last item that was read, which need not be one that the caller may see."""

    keys: Keyring

    def seal(self, cursor: str | None) -> str | None:
        return cursor and base64.urlsafe_b64encode(self.keys.encrypt(cursor.encode())).decode().rstrip("=")

    def open(self, sealed: str | None) -> str | None:
        try:
            return sealed and self.keys.decrypt(base64.urlsafe_b64decode(sealed + "==")).decode()
        except (ValueError, Invalid):
            raise Invalid(
                "bad_cursor", "The cursor is not one that this list gave. Start again without it."
            ) from None
