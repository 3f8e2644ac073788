"""The web chat's visitors: who they are, how much they may do, and what they see."""

import asyncio
import hmac
import ipaddress
import secrets
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass

from limits import RateLimitItem, RateLimitItemPerHour, RateLimitItemPerMinute

from activities.adapters.keyring import Keyring
from activities.adapters.playbook.folder import Playbooks
from activities.adapters.redis.live import Live, conversation_topic
from activities.adapters.redis.throttle import Throttle
from activities.adapters.store.access.users import Users
from activities.adapters.store.contacts import Contacts
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.config import Config
from activities.services.contacts.resolver import aliases_of, known_holder
from activities.services.conversation.attachments import Attachments
from activities.services.conversation.streaming import StreamEvent, Streaming
from activities.services.conversation.uploads import Uploads
from domain.chat.view import Line, View, is_for_visitor, view_of
from domain.errors import NotFound, TooMany, Unauthenticated
from domain.files import Upload
from domain.messages import Channel, Media, Message, MessageId, Sender
from domain.playbook.model import Playbook
from domain.session import ConversationId, Session

MESSAGES_SHOWN = 200
SESSIONS_SHOWN = 5
# An office, or a mobile carrier, puts many people behind one address.
VISITORS_BEHIND_AN_ADDRESS = 10
READS = RateLimitItemPerMinute(240)
FILES = RateLimitItemPerHour(20)
POLL_SECONDS = 15
# A feed then ends and the page opens another, so the limit on reads also bounds those held open.
FEED_SECONDS = 600


@dataclass(frozen=True)
class Visitor:
    id: str
    # The network address that this request came from.
    address: str

    @property
    def sender(self) -> Sender:
        return Sender(channel=Channel.CHAT, channel_id=self.id)


@dataclass(frozen=True)
class _Seat:
    """A visitor's conversation, and on what terms they are in it."""

    conversation: ConversationId
    admitted: bool = True
    user: str | None = None

    def has(self, session: Session) -> bool:
        return self.admitted and (session.conversation, session.user) == (self.conversation, self.user)


@dataclass
class Visitors:
    attachments: Attachments
    config: Config
    contacts: Contacts
    conversation_store: ConversationStore
    keys: Keyring
    live: Live
    playbooks: Playbooks
    throttle: Throttle
    sessions: Sessions
    streaming: Streaming
    transcripts: Transcripts
    uploads: Uploads
    users: Users

    async def issue(self, address: str) -> str:
        """A new visitor's token. It stores nothing, and serves every context."""
        limit = RateLimitItemPerHour(self.config.chat_visitors_per_hour)
        await self._count(limit, "visitors", _network(address))
        return self._token(f"web-{secrets.token_hex(16)}")

    def visitor_of(self, token: str, address: str) -> Visitor:
        """Operators and the CRM see the id, so only the signature after it proves anything."""
        id = token.partition(".")[0]
        if not hmac.compare_digest(token.encode(), self._token(id).encode()):
            raise Unauthenticated(
                "unknown_visitor", "Send a visitor's token, from POST /chat/CONTEXT/visitors."
            )
        return Visitor(id, address)

    async def say(
        self, playbook: Playbook, visitor: Visitor, text: str, message_id: str, upload: Upload | None = None
    ) -> AsyncGenerator[StreamEvent]:
        """By the sentence, since a model's words are checked a sentence at a time."""
        await self._spend(visitor, "messages", RateLimitItemPerMinute(self.config.chat_messages_per_minute))
        media = await self.uploads.store(playbook.id, visitor.sender, message_id, upload) if upload else None
        return await self.streaming.start(playbook.id, visitor.sender, text, message_id, "sentence", media)

    async def admit_file(self, visitor: Visitor) -> None:
        await self._spend(visitor, "files", FILES)

    async def feed(self, playbook: Playbook, visitor: Visitor) -> AsyncGenerator[View]:
        """The view now, and again whenever it differs. Each is whole, so a page needs nothing to catch up."""
        await self._spend(visitor, "reads", READS)
        return self._views(playbook, visitor, await self._seat(playbook, visitor))

    async def open_file(self, playbook: Playbook, visitor: Visitor, message_id: str) -> tuple[Media, bytes]:
        await self._spend(visitor, "reads", READS)
        seat, id = await self._seat(playbook, visitor), MessageId.parse(message_id)
        session = await self.sessions.get(id.thread) if id else None
        message = await self.transcripts.get(id) if id and session and seat and seat.has(session) else None
        if not (session and message and is_for_visitor(message) and message.media):
            raise NotFound("no_media", "This conversation has no such message with a file.")
        return await self.attachments.open_file(session, message_id)

    async def _seat(self, playbook: Playbook, visitor: Visitor) -> _Seat | None:
        """None until they have written: looking makes no contact."""
        aliases = aliases_of(visitor.sender, private=playbook.is_private)
        if not (holder := known_holder(aliases, await self.contacts.holders(aliases))):
            return None
        conversation = ConversationId(context=playbook.id, contact=holder.contact)
        if not playbook.is_private:
            return _Seat(conversation)
        user = await self.users.follow(await self.users.sender_link(visitor.sender))
        if not (user and user.admits(visitor.sender)):
            return _Seat(conversation, admitted=False)
        return _Seat(conversation, playbook.id in user.private_contexts(self.playbooks.all()), user.id)

    async def _views(self, playbook: Playbook, visitor: Visitor, seat: _Seat | None) -> AsyncGenerator[View]:
        if seat is None:
            yield View()
            return
        conversation, shown, ends_at = seat.conversation, None, time.monotonic() + FEED_SECONDS
        with self.live.listen(conversation_topic(conversation)) as changes:
            while seat and seat.conversation == conversation and time.monotonic() < ends_at:
                # Only a difference is sent, so not even the moment of a note shows.
                if (view := await self._view(playbook, seat)) != shown:
                    yield (shown := view)
                with suppress(TimeoutError):
                    await asyncio.wait_for(changes.get(), POLL_SECONDS)
                while not changes.empty():
                    changes.get_nowait()
                seat = await self._seat(playbook, visitor)

    async def _view(self, playbook: Playbook, seat: _Seat) -> View:
        latest, _ = await self.sessions.of_conversation(
            seat.conversation, descending=True, limit=SESSIONS_SHOWN
        )
        sessions = [session for session in latest if seat.has(session)]
        messages: list[Message] = []
        for session in sessions:
            if room := MESSAGES_SHOWN - len(messages):
                page, _ = await self.transcripts.of(session.id, descending=True, limit=room)
                messages += filter(is_for_visitor, page)
        view = view_of(next(iter(sessions), None), messages[::-1])
        if playbook.is_private:
            await self._add_gate(seat, view)
        return view

    async def _add_gate(self, seat: _Seat, view: View) -> None:
        """What the gate said last, unless the conversation has moved on. It keeps nothing typed there."""
        if not seat.user:
            if not (gate := (await self.conversation_store.load(seat.conversation)).gate):
                return
            view.status = "code" if gate.expires_at else "email"
        said, _ = await self.transcripts.of(str(seat.conversation), limit=1000)
        last = max(said, key=lambda message: message.at, default=None)
        if last and not (view.lines and view.lines[-1].at >= last.at):
            view.lines.append(Line.of(last))

    def _token(self, id: str) -> str:
        return f"{id}.{self.keys.digest('visitor', id)}"

    async def _spend(self, visitor: Visitor, what: str, limit: RateLimitItem) -> None:
        await self._count(limit, what, visitor.id)
        shared = type(limit)(limit.amount * VISITORS_BEHIND_AN_ADDRESS)
        await self._count(shared, what, _network(visitor.address))

    async def _count(self, limit: RateLimitItem, what: str, whose: str) -> None:
        if wait := await self.throttle.wait_for(limit, self.keys.digest("chat limit", what, whose)):
            detail = f"The chat allows {limit.amount} {what} per {limit.GRANULARITY.name}."
            raise TooMany(f"too_many_{what}", detail, retry_after=wait)


def _network(address: str) -> str:
    """One subscriber has a whole /64 of IPv6."""
    with suppress(ValueError):
        ip = ipaddress.IPv6Address(address)
        return str(ip.ipv4_mapped or ipaddress.IPv6Network((int(ip), 64), strict=False))
    return address
