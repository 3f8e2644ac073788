"""The directory's people: their profiles, their pairings and the contexts that they may use."""

import hashlib
import json
from collections.abc import Collection
from typing import Annotated, Any, Self

from pydantic import AwareDatetime, BaseModel, Field, StringConstraints, field_validator

from domain.addresses import canonical_email, canonical_phone
from domain.errors import Invalid
from domain.messages import Channel, Sender
from domain.playbook.model import Playbook
from domain.playbook.validation import Slug
from domain.records import Record

MAX_PAYLOAD_BYTES = 64 * 1024
MAX_PAYLOAD_DEPTH = 20
MAX_CONTEXTS = 100

Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=256)]


class Context(BaseModel, frozen=True, coerce_numbers_to_str=True):
    """An entry of the global context list."""

    id: Slug
    name: Line | None = None
    description: str | None = Field(default=None, max_length=4096)

    def as_playbook(self) -> Playbook:
        """A `listed` question-and-answer assistant with no handoff."""
        described = {"id": self.id, "name": self.name, "description": self.description or ""}
        return Playbook.model_validate(described | {"access": "listed", "handoff": False})


class _Payload(BaseModel):
    """The part of a payload that Prosa reads."""

    contexts: list[Context] | None = Field(default=None, max_length=MAX_CONTEXTS)


class Profile(Record, frozen=True):
    email: str
    name: str = ""
    phone: str | None = None
    active: bool = True
    payload: dict[str, Any] = {}

    @property
    def checksum(self) -> str:
        content = json.dumps([self.name, self.phone, self.active, self.payload], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()

    @property
    def contexts(self) -> list[Context]:
        return _Payload.model_validate(self.payload).contexts or []


class ProfileChange(BaseModel, coerce_numbers_to_str=True):
    """A profile as a caller sends it. A field that is left out keeps its stored value."""

    email: Line
    name: Line | None = None
    phone: Line | None = None
    active: bool = True
    payload: dict[str, Any] | None = None
    contexts: list[Slug] | None = Field(
        default=None,
        max_length=MAX_CONTEXTS,
        description="Context ids to put in `payload.contexts`, leaving the rest of the payload as it is.",
    )

    @field_validator("email")
    @classmethod
    def _address(cls, text: str) -> str:
        if email := canonical_email(text):
            return email
        raise ValueError(f"'{text}' is not an e-mail address" if text else "the address is missing")

    @field_validator("payload")
    @classmethod
    def _fits(cls, payload: dict[str, Any] | None) -> dict[str, Any] | None:
        if _is_deeper(payload, MAX_PAYLOAD_DEPTH):
            raise ValueError(f"it may nest at most {MAX_PAYLOAD_DEPTH} levels")
        if len(json.dumps(payload, ensure_ascii=False, allow_nan=False).encode()) > MAX_PAYLOAD_BYTES:
            raise ValueError(f"it may hold at most {MAX_PAYLOAD_BYTES // 1024} KB")
        _Payload.model_validate(payload or {})
        return payload

    def applied_to(self, stored: Profile | None, region: str) -> Profile:
        phone = canonical_phone(self.phone, region) if self.phone else None
        if self.phone and not phone:
            raise Invalid(
                "bad_phone", f"'{self.phone}' is not a phone number with its area code.", phone=self.phone
            )
        values = {
            "name": self.name or "",
            "phone": phone,
            "active": self.active,
            "payload": self.payload or {},
        }
        profile = (stored or Profile(email=self.email)).model_copy(
            update={name: value for name, value in values.items() if name in self.model_fields_set}
        )
        if self.contexts is None or set(self.contexts) == {context.id for context in profile.contexts}:
            return profile
        listed = {str(entry["id"]): entry for entry in profile.payload.get("contexts") or []}
        contexts = [listed.get(id, {"id": id}) for id in dict.fromkeys(self.contexts)]
        return profile.model_copy(update={"payload": profile.payload | {"contexts": contexts}})


def stale_fields(stored: Profile, was: ProfileChange, change: ProfileChange, region: str) -> list[str]:
    """Those that an edit changes, and that somebody else has changed in another way since they were read."""
    read, wanted = was.applied_to(stored, region), change.applied_to(stored, region)
    return [
        name
        for name in sorted(was.model_fields_set & change.model_fields_set)
        if getattr(stored, name) not in (getattr(read, name), getattr(wanted, name))
    ]


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inside = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(each, levels - 1) for each in inside)


class Pairing(Record, frozen=True):
    channel: Channel
    channel_id: str | None = None
    phone: str | None = None
    # The contact that made it, and so the one that holds its conversations.
    contact: str
    at: AwareDatetime
    # The key of the message that made it and whether it replaced another, for when that turn runs again.
    message: str
    replaced: bool = False

    @property
    def aliases(self) -> list[Sender]:
        """Each of the least payloads that it admits."""
        alone = Sender(channel_id=self.channel_id), Sender(channel=self.channel, phone=self.phone)
        return [sender for sender in alone if self.admits(sender)]

    def admits(self, sender: Sender) -> bool:
        """Beside an id, a phone proves nothing: it may be a second device's claim."""
        if sender.channel_id:
            return sender.channel_id == self.channel_id
        return sender.phone is not None and (sender.channel, sender.phone) == (self.channel, self.phone)


class User(Record, frozen=True):
    # Random, so that an address that is deleted and added again is another user.
    id: str
    profile: Profile
    # At most one for each channel, oldest first.
    pairings: tuple[Pairing, ...] = ()
    # Grows whenever access is taken away. A code that was mailed before then no longer pairs.
    epoch: int = 0
    # Contacts whose sessions are still to be closed.
    closing: frozenset[str] = frozenset()
    # Contexts that were taken away, in which their sessions are still to be closed.
    leaving: frozenset[str] = frozenset()
    # Zero until it is first stored.
    version: int = 0

    @property
    def lid(self) -> str | None:
        """The latest WhatsApp id. A web chat's visitor id is not one."""
        ids = [each.channel_id for each in self.pairings if each.channel_id and each.channel != Channel.CHAT]
        return ids[-1] if ids else None

    def pairing_of(self, sender: Sender) -> Pairing | None:
        return next((pairing for pairing in self.pairings if pairing.admits(sender)), None)

    def admits(self, sender: Sender) -> bool:
        vouched = sender.email == self.profile.email and not (sender.channel_id or sender.phone)
        return self.profile.active and (vouched or bool(self.pairing_of(sender)))

    def private_contexts(self, playbooks: Collection[Playbook]) -> list[str]:
        """The ids of those open to every member, and of the private ones that the payload lists."""
        public = {playbook.id for playbook in playbooks if not playbook.is_private}
        members = [playbook.id for playbook in playbooks if playbook.access == "members"]
        listed = [context.id for context in self.profile.contexts if context.id not in public]
        return list(dict.fromkeys(members + listed))

    def with_profile(self, profile: Profile, playbooks: Collection[Playbook]) -> Self:
        user = self.unpaired() if profile.phone != self.profile.phone else self
        if self.profile.active and not profile.active:
            user = user.shut_out([pairing.contact for pairing in user.pairings])
        user = user.model_copy(update={"profile": profile})
        had = self.leaving.union(self.private_contexts(playbooks))
        return user.model_copy(update={"leaving": had.difference(user.private_contexts(playbooks))})

    def with_pairing(self, new: Pairing) -> Self:
        """It takes the place of the one on its channel."""
        user = self.without([pairing for pairing in self.pairings if pairing.channel == new.channel])
        return user.model_copy(
            update={"pairings": (*user.pairings, new), "closing": user.closing - {new.contact}}
        )

    def without(self, ended: Collection[Pairing]) -> Self:
        kept = tuple(pairing for pairing in self.pairings if pairing not in ended)
        closing = self.closing | {pairing.contact for pairing in ended}
        return self.model_copy(update={"pairings": kept, "closing": closing})

    def unpaired(self) -> Self:
        return self.without(self.pairings).shut_out([])

    def shut_out(self, contacts: Collection[str]) -> Self:
        return self.model_copy(update={"epoch": self.epoch + 1, "closing": self.closing.union(contacts)})
