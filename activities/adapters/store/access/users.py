"""Users, and the links that lead to one from an address, a phone or a paired sender."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from activities.adapters.store.privacy.former_addresses import note_former_addresses
from activities.adapters.table.port import (
    ABSENT,
    Check,
    ConditionFailed,
    Delete,
    Item,
    Key,
    Operation,
    Put,
    Table,
)
from domain.access.users import User
from domain.messages import Channel, Sender

# One partition lists everyone by address, so that a page is consistent and costs the same at any size.
_EVERYONE = "USERS"
CODES_KEPT = 5


@dataclass(frozen=True, slots=True)
class Link:
    """Enough of a user to act on without a second read."""

    user: str
    active: bool
    epoch: int
    # Set when the link is a pairing's.
    contact: str | None = None


def _profile(user_id: str) -> Key:
    return Key(f"USER#{user_id}", "PROFILE")


def _codes(user_id: str) -> Key:
    return Key(f"USER#{user_id}", "CODES")


def _email(email: str) -> Key:
    return Key(_EVERYONE, email)


def _phone(phone: str) -> Key:
    return Key(f"USER_PHONE#{phone}", "USER")


def _paired_id(channel_id: str) -> Key:
    return Key(f"PAIRED_ID#{channel_id}", "USER")


def _paired_phone(channel: Channel, phone: str) -> Key:
    return Key(f"PAIRED_PHONE#{channel}#{phone}", "USER")


def _links(user: User | None) -> dict[Key, Item]:
    if not user:
        return {}
    link = {"user": user.id, "active": user.profile.active, "epoch": user.epoch}
    links = {
        _email(user.profile.email): link | {"name": user.profile.name, "phone": user.profile.phone or ""}
    }
    if user.profile.phone:
        links[_phone(user.profile.phone)] = link
    for pairing in user.pairings:
        if pairing.channel_id:
            links[_paired_id(pairing.channel_id)] = link | {"contact": pairing.contact}
        if pairing.phone:
            links[_paired_phone(pairing.channel, pairing.phone)] = link | {"contact": pairing.contact}
    return links


def _relink(old: User | None, new: User | None) -> list[Operation]:
    """A link is made only where there is none, which is what keeps a phone or an id to one user."""
    before, after = _links(old), _links(new)
    return [
        *(Delete(key) for key in before.keys() - after.keys()),
        *(
            Put(key, link, {} if key in before else ABSENT)
            for key, link in after.items()
            if link != before.get(key)
        ),
    ]


class Users:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def get(self, user_id: str) -> User | None:
        item = await self._table.get(_profile(user_id))
        return User.model_validate_json(item["data"]) if item else None

    async def follow(self, link: Link | None) -> User | None:
        return await self.get(link.user) if link else None

    async def with_email(self, email: str) -> User | None:
        return await self.follow(await self.email_link(email))

    async def email_link(self, email: str) -> Link | None:
        return await self._link(_email(email))

    async def phone_link(self, phone: str) -> Link | None:
        """To the user whose profile has this phone."""
        return await self._link(_phone(phone))

    async def paired_phone_link(self, channel: Channel, phone: str) -> Link | None:
        return await self._link(_paired_phone(channel, phone))

    async def sender_link(self, sender: Sender) -> Link | None:
        """To the user that this sender is paired with, or is vouched for as."""
        if sender.channel_id:
            return await self._link(_paired_id(sender.channel_id))
        if sender.phone:
            return await self.paired_phone_link(sender.channel, sender.phone)
        return await self.email_link(sender.email) if sender.email else None

    async def _link(self, key: Key) -> Link | None:
        item = await self._table.get(key)
        return Link(item["user"], item["active"], item["epoch"], item.get("contact")) if item else None

    async def page(self, limit: int, cursor: str | None) -> tuple[list[User], str | None]:
        page = await self._table.query(_EVERYONE, limit=limit, cursor=cursor)
        return await self._profiles(page.items), page.next

    async def matching(self, fits: Callable[[str], bool], limit: int) -> list[User]:
        """The first by address whose address, name and phone, as one text, fit."""
        found: list[User] = []
        cursor = None
        while len(found) < limit:
            page = await self._table.query(_EVERYONE, limit=1000, cursor=cursor)
            # A link that format 1 wrote has no name, so only its profile can tell.
            likely = [
                it for it in page.items if "name" not in it or fits(f"{it['SK']} {it['name']} {it['phone']}")
            ]
            for user in await self._profiles(likely):
                if fits(f"{user.profile.email} {user.profile.name} {user.profile.phone or ''}"):
                    found.append(user)
            if not (cursor := page.next):
                break
        return found[:limit]

    async def _profiles(self, links: list[Item]) -> list[User]:
        keys = [_profile(link["user"]) for link in links]
        items = await self._table.get_many(keys)
        return [User.model_validate_json(items[key]["data"]) for key in keys if key in items]

    async def save(self, old: User | None, new: User, *also: Operation) -> User:
        """Raises `ConditionFailed` if `old` is stale, or if a new address, phone or id is another user's."""
        new = new.model_copy(update={"version": new.version + 1})
        attributes: Item = {"data": new.model_dump_json(), "version": new.version}
        put = Put(_profile(new.id), attributes, {"version": old.version} if old else ABSENT)
        await self._table.transact([put, *_relink(old, new), *note_former_addresses(old, new), *also])
        return new

    async def delete(self, user: User) -> None:
        gone = [Delete(_profile(user.id), {"version": user.version}), Delete(_codes(user.id))]
        await self._table.transact([*gone, *_relink(user, None)])

    async def last_codes(self, user_id: str) -> list[str]:
        """Keyed hashes of the codes last mailed to this user."""
        item = await self._table.get(_codes(user_id))
        return item["hashes"].split() if item else []

    async def remember_code(self, user_id: str, code_hash: str) -> None:
        while code_hash not in (known := await self.last_codes(user_id)) and await self.get(user_id):
            hashes = " ".join([*known, code_hash][-CODES_KEPT:])
            put = Put(_codes(user_id), {"hashes": hashes}, {"hashes": " ".join(known) or None})
            with suppress(ConditionFailed):
                await self._table.transact([put, Check(_profile(user_id), {"SK": "PROFILE"})])
