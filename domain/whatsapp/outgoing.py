"""A message on its way out: how far each of its parts got."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from pydantic import AliasChoices, AwareDatetime, Field

from domain.conversation.jobs import Send
from domain.messages import Delivery, Message, MessageId
from domain.records import Record
from domain.session import ConversationId
from domain.whatsapp.failures import KEEP_TRYING, Failure, Remedy, wait_after

# Each send whose answer is lost may have arrived, so there are few of those.
MOST_UNSETTLED = 3
# A held message is refused some two thousand times a day, and only recent attempts still get statuses.
REFUSALS_KEPT = 8
_REFERENCE = re.compile(r"(.+)/([0-9]+)/([0-9]+)")


class Reference(NamedTuple):
    """Our name for one attempt at one part. Meta hands it back in each status."""

    message: MessageId
    part: int
    attempt: int

    def __str__(self) -> str:
        return f"{self.message}/{self.part}/{self.attempt}"

    @classmethod
    def parse(cls, text: str) -> Self | None:
        if (found := _REFERENCE.fullmatch(text)) and (message := MessageId.parse(found[1])):
            return cls(message, int(found[2]), int(found[3]))
        return None


class PartState(Record):
    """One part. It is `UNKNOWN` from the claim until the provider's answer, so a crash leaves it so."""

    delivery: Delivery = Delivery.PENDING
    attempts: int = 0
    unsettled: int = 0
    # The latest attempts that are known to have failed.
    refused: tuple[int, ...] = ()


class SendState(Record):
    """It shares the message's item, whose writes are billed by the kilobyte, so it is kept small."""

    conversation: ConversationId
    # Empty until the first attempt. Format 1 stored them under the second name.
    parts: tuple[PartState, ...] = Field(default=(), validation_alias=AliasChoices("parts", "legs"))
    # Kept only where the session could not give it again: at the gate, and for an outreach.
    job: Send | None = None
    # When an operator last asked for it to be tried again.
    retried_at: AwareDatetime | None = None
    # The end of a back-off, or of the wait for word about a send whose answer was lost.
    not_before: AwareDatetime | None = None
    error: str | None = None
    # No further attempt is made, though one under way may still arrive.
    is_cancelled: bool = False


@dataclass(slots=True)
class OutgoingMessage:
    message: Message
    state: SendState

    @property
    def queued_at(self) -> datetime:
        return self.state.retried_at or self.message.at

    @property
    def next_part(self) -> int | None:
        """None when nothing is left to send. What follows a part that failed would make no sense."""
        for position, part in enumerate(self.state.parts):
            if part.delivery in (Delivery.FAILED, Delivery.CANCELLED):
                break
            if part.delivery in (Delivery.PENDING, Delivery.UNKNOWN):
                return position
        return None

    @property
    def is_unsettled(self) -> bool:
        return any(part.delivery is Delivery.UNKNOWN for part in self.state.parts)

    @property
    def is_unanswered_too_often(self) -> bool:
        return any(
            part.delivery is Delivery.UNKNOWN and part.unsettled + 1 >= MOST_UNSETTLED
            for part in self.state.parts
        )

    @property
    def may_have_begun(self) -> bool:
        return any(part.delivery is not Delivery.PENDING for part in self.state.parts)

    def prepare(self, job: Send, parts: int) -> None:
        """A job that is younger than the message is an operator's request to try it again."""
        state = self.state
        state.parts = (*state.parts, *(PartState() for _ in range(parts - len(state.parts))))[:parts]
        if job.at > self.queued_at and (self.message.delivery is Delivery.FAILED or self.is_unsettled):
            state.retried_at, state.not_before, state.error = job.at, None, None
            self.message.delivery = Delivery.PENDING
            for part in state.parts:
                if part.delivery in (Delivery.FAILED, Delivery.UNKNOWN):
                    part.delivery, part.unsettled = Delivery.PENDING, 0

    def claim(self, position: int, until: datetime) -> Reference:
        part = self.state.parts[position]
        part.unsettled += part.delivery is Delivery.UNKNOWN
        part.delivery, part.attempts, self.state.not_before = Delivery.UNKNOWN, part.attempts + 1, until
        return Reference(self.message.id, position, part.attempts)

    def awaits(self, reference: Reference) -> bool:
        return self.state.parts[reference.part].delivery is Delivery.UNKNOWN

    def advance(self, reference: Reference, delivery: Delivery) -> None:
        """An earlier attempt that arrived after all spares the next. One that failed first does not."""
        part = self.state.parts[reference.part]
        is_stale = reference.attempt in part.refused and not delivery.follows(Delivery.FAILED)
        if delivery.follows(part.delivery) and not is_stale:
            if reference.part == self.next_part:
                self.state.not_before = None
            part.delivery = delivery
            self.show_progress()

    def fail(self, reference: Reference, failure: Failure, now: datetime, settle: timedelta) -> None:
        """The same failure may be told twice, in the answer and in a status, or after a later attempt."""
        state, part = self.state, self.state.parts[reference.part]
        is_under_way = part.delivery in (Delivery.UNKNOWN, Delivery.ACCEPTED, Delivery.SENT)
        if reference.attempt != part.attempts or not is_under_way:
            return
        if failure.remedy is Remedy.SETTLE:
            if not self.awaits(reference):
                return
            state.not_before = now + settle
        else:
            part.refused = (*part.refused, reference.attempt)[-REFUSALS_KEPT:]
            goes_on = failure.remedy is not Remedy.GIVE_UP and now < self.queued_at + KEEP_TRYING
            part.delivery = Delivery.PENDING if goes_on else Delivery.FAILED
            state.not_before = now + timedelta(seconds=wait_after(failure, part.attempts))
        state.error = failure.reason
        if state.is_cancelled:
            self.cancel()
        self.show_progress()

    def cancel(self) -> None:
        """A part that may have gone out stays unknown."""
        self.state.is_cancelled = True
        for part in self.state.parts:
            if part.delivery is Delivery.PENDING:
                part.delivery = Delivery.CANCELLED
        self.show_progress()

    def show_progress(self) -> None:
        """A message has got as far as the least of its parts, and never moves backwards."""
        message, deliveries = self.message, [part.delivery for part in self.state.parts]
        least = (
            Delivery.FAILED if Delivery.FAILED in deliveries else min(deliveries, key=list(Delivery).index)
        )
        if least is Delivery.CANCELLED and message.delivery in (Delivery.ACCEPTED, Delivery.SENT):
            least = Delivery.FAILED  # A status took the acceptance back, and a takeover ended the retries.
        if least.follows(message.delivery):
            message.delivery = least
        is_in_trouble = least in (Delivery.PENDING, Delivery.UNKNOWN, Delivery.FAILED)
        message.error = self.state.error if is_in_trouble else None
