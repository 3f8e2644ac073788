"""The commit: one transaction for all that a turn, a command or a deadline changes."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

import structlog

from activities.adapters.redis.live import Live, conversation_topic, turn_topic
from activities.adapters.store.contacts import Contacts
from activities.adapters.store.conversation.seen import Seen, SeenStore
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.table.port import ConditionFailed, Operation
from activities.config import Config
from activities.services.alerts import Alerts
from activities.services.outreach.unasked import Unasked
from activities.services.playbook.contexts import Contexts
from activities.services.team.assignment import AssignmentCheck
from activities.services.team.bookkeeping import Bookkeeping
from domain.conversation.calls import answers_due
from domain.conversation.change import Change
from domain.conversation.deadlines import next_deadline
from domain.conversation.payloads import CommitResult, Parked, Recall, Recalled, Stored
from domain.crm.events import publications
from domain.messages import Answer, Author, Inbound
from domain.playbook.model import Playbook
from domain.privacy.retention import keep_known
from domain.session import ConversationId
from domain.states import TERMINAL_STATES
from domain.team.completion import mark_sources, mark_undeliverable, route_to_teams

log = structlog.get_logger()

PREVIEW_LENGTH = 80
# The bot's lines would make every row of a list read alike.
PREVIEWED = (Author.CUSTOMER, Author.OPERATOR)


@dataclass
class Commits:
    alerts: Alerts
    assignment_check: AssignmentCheck
    bookkeeping: Bookkeeping
    config: Config
    contacts: Contacts
    contexts: Contexts
    conversation_store: ConversationStore
    live: Live
    seen: SeenStore
    sessions: Sessions
    transcripts: Transcripts
    unasked: Unasked

    async def recall(self, request: Recall) -> Recalled:
        conversation, command = request.conversation, request.command
        stored = Recalled(**vars(await self._load(conversation)))
        if command:
            named = stored.session
            if command.session_id and not (named and named.id == command.session_id):
                named = await self.sessions.get(command.session_id)
            stored.named = named if named and named.conversation == conversation else None
            record = await self.seen.get(conversation, command) if command.id else None
            stored.outcome = record.outcome if record else await self.unasked.refusal(conversation, command)
            if command.kind == "assign":
                stored.outcome = await self.assignment_check.refusal(command)
        return stored

    async def commit(self, change: Change) -> CommitResult:
        if change.bug:
            log.error("bug", activity="commit", stack=change.bug)
            await self.alerts.raise_alert(
                "bug", "A turn, a command or a timer hit a bug. The log says where."
            )
            raise RuntimeError("The change could not be made")
        conversation = change.conversation
        playbook = await self.contexts.playbook_of(conversation)
        _complete(change, playbook)
        unasked = await self.unasked.complete(change, playbook)
        answers = answers_due(change)
        if self.config.events_url or playbook.events:
            change.jobs += publications(change)
        else:
            mark_undeliverable(change)
        now = time.time_ns()
        for position, job in enumerate(change.jobs):
            job.id = f"{now}-{position:02}"
        try:
            await self.sessions.transition_state(
                change.revisions, [*self._along(change, playbook, answers), *unasked]
            )
        except ConditionFailed:
            return await self.conflict(conversation, change.seen)
        self._publish(change, answers)
        last = change.revisions[-1] if change.revisions else None
        # One that was already closed need not be the conversation's latest.
        if change.sets_gate or not last or last.state_before in TERMINAL_STATES:
            return CommitResult(**vars(await self._load(conversation)))
        # An ordinary change has just written all that there is to know, and spares the reads.
        session = last.session
        return CommitResult(
            session=session, pending=change.jobs, deadline=next_deadline(playbook, session, None)
        )

    async def conflict(self, conversation: ConversationId, batch: Sequence[Inbound]) -> CommitResult:
        """What the store holds instead. A caller who repeated a message gets the first answer again."""
        seen = await self.seen.of_batch(conversation, batch)
        stored = CommitResult(**vars(await self._load(conversation)))
        stored.conflict, stored.erased = True, await self.conversation_store.is_erased(conversation.contact)
        for inbound in batch:
            if record := seen.get(inbound.key):
                if record.placeholder and record.message and not inbound.placeholder:
                    stored.replaces[inbound.key] = record.message
                else:
                    stored.seen.append(inbound.key)
                    self._answer(inbound.key, record.answer)
        return stored

    async def park(self, parked: Parked) -> None:
        with suppress(ConditionFailed):
            await self.conversation_store.park(parked, datetime.now(UTC))
            await self.alerts.raise_alert("parked", "Some input could not be handled. See /api/admin/parked.")

    async def _load(self, conversation: ConversationId) -> Stored:
        stored = await self.conversation_store.load(conversation)
        if stored.session or stored.gate:
            playbook = await self.contexts.playbook_of(conversation)
            stored.deadline = next_deadline(playbook, stored.session, stored.gate)
        return stored

    def _along(self, change: Change, playbook: Playbook, answers: dict[str, Answer]) -> Iterator[Operation]:
        conversation, store = change.conversation, self.conversation_store
        # An erasure also marks each stored session, whose own condition then spares this check.
        if not change.revisions or any(revision.is_new for revision in change.revisions):
            yield store.not_erased(conversation.contact)
        yield from (self.transcripts.put(conversation, message) for message in change.messages)
        yield from (store.put_job(conversation, job) for job in change.jobs)
        yield from self.bookkeeping.writes(playbook, change)
        places = {message.key: message.id for message in change.messages}
        for inbound in change.seen:
            record = Seen(message=places.get(inbound.key), placeholder=bool(inbound.placeholder))
            record.answer = answers.get(inbound.key)
            yield self.seen.put(conversation, inbound, record, change.at)
        for key in answers.keys() - change.callers:
            yield self.seen.put_answer(conversation, key, answers[key], change.at)
        if change.finishes:
            yield store.take_job(conversation, change.finishes)
        if change.command and change.command.id:
            yield self.seen.put(conversation, change.command, Seen(outcome=change.outcome), change.at)
        if change.sets_gate:
            yield store.put_gate(change)
        users = {revision.session.user for revision in change.revisions if revision.is_new}
        users |= {job.user for job in change.jobs if job.kind == "pairing_mail"}
        yield from (self.contacts.attach(user, conversation.contact) for user in users if user)

    def _publish(self, change: Change, answers: dict[str, Answer]) -> None:
        for key, answer in answers.items():
            self._answer(key, answer)
        for revision in change.revisions:
            session = revision.session
            self.live.announce(
                change.conversation, session.id, state=session.state, before=revision.state_before
            )
        if change.finishes and not change.revisions:
            self.live.announce(change.conversation, change.finishes.session_id)
        elif change.messages and not change.revisions:
            self.live.publish(conversation_topic(change.conversation), {"type": "gate"})

    def _answer(self, key: str, answer: Answer | None) -> None:
        if answer:
            self.live.publish(turn_topic(key), {"type": "answer", **answer.model_dump(mode="json")})


def _complete(change: Change, playbook: Playbook) -> None:
    """Fill in what a workflow cannot know."""
    route_to_teams(playbook, change)
    mark_sources(change)
    for revision in change.revisions:
        keep_known(revision.session, [field.id for field in playbook.collect])
    if change.phrase:
        change.messages[-1].text = playbook.say(change.phrase)
    for message in change.messages:
        for revision in change.revisions:
            if revision.session.id == message.id.thread and message.author in PREVIEWED:
                revision.session.preview = message.text[:PREVIEW_LENGTH]
