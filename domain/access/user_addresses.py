"""The addresses at which a person may have written."""

from typing import Literal, NamedTuple

from domain.access.users import Pairing, User
from domain.messages import Sender


class Address(NamedTuple):
    kind: Literal["id", "phone", "email"]
    # In its canonical spelling.
    value: str


def addresses_in(source: Sender | Pairing) -> set[Address]:
    found = Address("id", source.channel_id or ""), Address("phone", source.phone or "")
    return {address for address in found if address.value}


def addresses_of(user: User) -> set[Address]:
    own = {Address("email", user.profile.email)} | addresses_in(Sender(phone=user.profile.phone))
    return own.union(*map(addresses_in, user.pairings))
