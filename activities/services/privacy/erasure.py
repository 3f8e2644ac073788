"""Erasing a person. Nothing is deleted until a workflow that will finish the work has started."""

import asyncio
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from temporalio.client import Client
from temporalio.common import WorkflowIDConflictPolicy

from activities.adapters.erasure_log import ErasureLog
from activities.adapters.keyring import Keyring
from activities.adapters.media import MediaStore
from activities.adapters.redis.live import Live
from activities.adapters.store.access.users import Users
from activities.adapters.store.contacts import Contacts
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.privacy.deletion import Deletion, scrub
from activities.adapters.store.privacy.erasures import Erasures
from activities.adapters.table.port import ConditionFailed
from activities.adapters.temporal.conversations import RPC_TIMEOUT, Conversations, reaching_temporal
from activities.adapters.temporal.runs import delete_runs
from activities.config import Config
from activities.services.access.directory import Directory
from activities.services.alerts import Alerts
from activities.services.contacts.lookup import ContactLookup
from activities.services.playbook.contexts import Contexts
from activities.services.privacy.subjects import Subjects
from activities.services.team.bookkeeping import Bookkeeping
from domain.access.user_addresses import Address
from domain.addresses import canonical_email
from domain.conversation.change import Change
from domain.conversation.commands import SYSTEM, Command
from domain.errors import NotFound, Unavailable
from domain.privacy.erasure import ContactData, ErasurePlan, ErasureRequest
from domain.privacy.retention import forget_deleted
from domain.session import ConversationId, Session
from domain.states import CloseReason

# How long a caller waits for the store to be emptied. After that it goes on without them.
WAIT_SECONDS = 3
SESSIONS_AT_ONCE = 16


@dataclass
class Eraser:
    alerts: Alerts
    bookkeeping: Bookkeeping
    config: Config
    contacts: Contacts
    contexts: Contexts
    conversations: Conversations
    deletion: Deletion
    directory: Directory
    erasures: Erasures
    keys: Keyring
    live: Live
    log: ErasureLog
    lookup: ContactLookup
    media: MediaStore
    sessions: Sessions
    subjects: Subjects
    temporal: Client
    users: Users

    async def erase_user(self, email: str) -> None:
        user = await self.directory.find_user(email)
        request = await self.subjects.request_for(user) if user else None
        if not await self._erase(["user", canonical_email(email) or ""], request):
            raise NotFound("no_user", "The directory has no user with this address.")

    async def erase_contact(self, address: Address) -> None:
        """Whoever wrote from this address or gave it, apart from what they said as a directory user."""
        found = [await self._data_of(contact, None) for contact in await self.subjects.contacts_at(address)]
        contacts = [data.contact for data in found if not data.shared]
        request = ErasureRequest(id=uuid.uuid4().hex, contacts=contacts) if contacts else None
        if not await self._erase(list(address), request):
            advice = " Erase a user of the directory with /delete_user." if found else ""
            raise NotFound("no_contact", f"No public contact has this address.{advice}")

    async def _erase(self, names: list[str], new: ErasureRequest | None) -> bool:
        """False if there is nothing to erase, and no earlier request for the same address to finish."""
        erasures, subject = self.erasures, self.keys.digest("erasure", *names)
        requests = await erasures.unfinished(subject)
        if new:
            await erasures.add(subject, new)
            requests.append(new)
        for request in requests:
            await self._start(request)
            await self.cut_off(request)
        # Unsignalled, a workflow goes ahead a little later.
        with suppress(Unavailable):
            for request in requests:
                await self._start(request, signal="proceed")
        give_up_at = time.monotonic() + WAIT_SECONDS
        while await erasures.unfinished(subject) and time.monotonic() < give_up_at:
            await asyncio.sleep(0.02)
        return bool(requests)

    async def resume(self) -> None:
        """Start again the erasures that a lost Temporal left unfinished, and repeat those that a store
        restored from a backup has not seen. These are done before it returns, so nobody is ever back."""
        for request in await self.erasures.unfinished():
            await self._start(request, signal="proceed")
        for id in await self.erasures.unknown(await self.log.ids()):
            await self._start(request := await self.log.get(id))
            await self._empty(await self.cut_off(request))

    async def _start(self, request: ErasureRequest, signal: str | None = None) -> None:
        with reaching_temporal():
            async with asyncio.timeout(RPC_TIMEOUT.total_seconds()):
                await self.temporal.start_workflow(
                    "Erasure",
                    request,
                    id=f"erasure:{request.id}",
                    task_queue=self.config.task_queue,
                    id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
                    start_signal=signal,
                )

    async def cut_off(self, request: ErasureRequest) -> ErasurePlan:
        """End access. What each contact holds is read last, when it can open no more sessions."""
        contacts = set(request.contacts)
        if request.user:
            if user := await self.users.get(request.user):
                await self.directory.remove_user(user.profile.email)
            contacts.update(await self.contacts.of_user(request.user))
        found = []
        for contact in await self.lookup.with_merged(contacts):
            data = await self._data_of(contact, request.user)
            if not data.shared:
                # The aliases go first, so that a new message makes a new contact and meets no tombstone.
                await self.deletion.drop_aliases(contact)
                await self.deletion.tombstone(contact, datetime.now(UTC))
                found.append(data := await self._data_of(contact, request.user))
                await asyncio.gather(*map(self.sessions.mark_erased, data.sessions))
            elif request.user:
                found.append(data)
        await self._log(request.model_copy(update={"contacts": [data.contact for data in found]}))
        for contact, ids in request.in_part.items():
            in_contexts = await self.contacts.contexts(contact)
            found.append(ContactData(contact=contact, contexts=in_contexts, sessions=ids, shared=True))
        return ErasurePlan(request=request, contacts=found)

    async def _log(self, request: ErasureRequest) -> None:
        """A full disk must not keep a person from being erased."""
        try:
            await self.log.add(request)
        except Unavailable as error:
            detail = f"An erasure could not be logged, so a restore would not repeat it. {error.detail}"
            await self.alerts.raise_alert("erasure_log", detail)

    async def _data_of(self, contact: str, user: str | None) -> ContactData:
        in_contexts = await self.contacts.contexts(contact)
        sessions = await self.lookup.sessions_of(contact, in_contexts)
        users = {session.user for session in sessions} | await self.lookup.paired_users(contact)
        # A user who is being erased too, perhaps by another workflow, keeps nothing.
        others = [other for other in users - {user} if other and await self.users.get(other)]
        theirs = [session.id for session in sessions if not others or session.user == user]
        return ContactData(contact=contact, contexts=in_contexts, sessions=theirs, shared=bool(others))

    async def sweep(self, plan: ErasurePlan) -> bool:
        """Empty the store and the media store. False while a shared contact has yet to close a session."""
        if not await self._empty(plan):
            return False
        await self.erasures.finish(plan.request)
        await scrub(self.config.store_url)
        return True

    async def _empty(self, plan: ErasurePlan) -> bool:
        is_done = True
        for data in plan.contacts:
            if data.shared and not await self._has_let_go(data):
                is_done = False
                continue
            for start in range(0, len(data.sessions), SESSIONS_AT_ONCE):
                ids = data.sessions[start : start + SESSIONS_AT_ONCE]
                await asyncio.gather(*(self._erase_session(id) for id in ids))
            for thread in data.gates:
                await self.empty_thread(thread)
            if data.shared:
                others = await self.lookup.sessions_of(data.contact, data.contexts)
                await self.deletion.drop_all_but(data.contact, others)
                await self.forget_answers(others)
            else:
                await self.media.erase(data.contact)
                await self.deletion.drop_aliases(data.contact)
                await self.deletion.drop(await self.deletion.of_contact(data.contact))
        if plan.request.user:
            await self.deletion.drop_user_links(plan.request.user)
        return is_done

    async def forget_answers(self, remaining: list[Session]) -> None:
        """Take out of a contact's remaining sessions what they knew from any other."""
        for conversation in {session.conversation for session in remaining}:
            for session in forget_deleted([each for each in remaining if each.conversation == conversation]):
                await self.deletion.rewrite(session)

    async def _has_let_go(self, data: ContactData) -> bool:
        """A shared contact has no tombstone, so its workflow is still the one writer of an open session."""
        sessions = await self.lookup.sessions_of(data.contact, data.contexts)
        still_open = [session for session in sessions if session.is_open and session.id in data.sessions]
        for session in still_open:
            close = Command(
                kind="force_close", operator=SYSTEM, session_id=session.id, reason=CloseReason.REVOKED
            )
            await self.conversations.tell(session.conversation, close)
        return not still_open

    async def _erase_session(self, id: str) -> None:
        while session := await self.sessions.get(id):
            with suppress(ConditionFailed):
                await self._drop(session)
        await self.empty_thread(id)

    async def _drop(self, session: Session) -> None:
        """An open session leaves the overview's counters as if it had been closed."""
        change = Change(conversation=session.conversation, at=datetime.now(UTC))
        if session.is_open:
            change.revise(session).force_close(CloseReason.REVOKED, at=change.at)
        counts = self.bookkeeping.standing(change)
        await self.deletion.drop_session(session, counts)
        if session.is_open:
            state = change.revisions[0].session.state
            self.live.announce(session.conversation, session.id, state=state, before=session.state)

    async def empty_thread(self, thread: str) -> None:
        async for path in self.deletion.drain(thread):
            await self.media.erase(path)

    async def delete_histories(self, plan: ErasurePlan) -> bool:
        """Whether Temporal lists no run of the person's any more."""
        # A first message that was never committed has left a run, but nothing in the store.
        known = {playbook.id for playbook in await self.contexts.all_playbooks()}
        is_clean = True
        for data in plan.contacts:
            own = [ConversationId(context=id, contact=data.contact) for id in known.union(data.contexts)]
            listed = await delete_runs(self.temporal, own, before=plan.swept_at if data.shared else None)
            is_clean = is_clean and not listed
            # Another user's run may hold their unanswered messages, so it is deleted once it has handed them
            # on.
            for conversation in own:
                if data.shared and str(conversation) in listed:
                    await self.conversations.tell(conversation, Command(kind="renew", operator=SYSTEM))
        return is_clean
