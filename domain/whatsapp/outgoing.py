"""A message on its way out: how far each of its parts got."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from pydantic import AwareDatetime, BaseModel, Field

from domain.conversation.jobs import Send
from domain.messages import Delivery, Message, MessageId
from domain.session import ConversationId
from domain.whatsapp.failures import Failure, Remedy, wait_after

KEEP_TRYING = timedelta(hours=24)
# Each send whose answer is lost may have arrived, so there are few of those.
MOST_UNSETTLED = 3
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


class PartState(BaseModel):
    """One part. It is `UNKNOWN` from the claim until the provider's answer, so a crash leaves it so."""

    delivery: Delivery = Delivery.PENDING
    attempts: int = 0
    unsettled: int = 0
    # The attempts that are known to have failed.
    refused: list[int] = []


class OutgoingMessage(BaseModel, validate_by_name=True, serialize_by_alias=True):
    conversation: ConversationId
    job: Send
    parts: list[PartState] = Field(alias="legs")
    # The end of a back-off, or of the wait for word about a send whose answer was lost.
    not_before: AwareDatetime | None = None
    error: str | None = None
    # Zero until it is first stored.
    version: int = 0

    @property
    def next_part(self) -> int | None:
        """None when nothing is left to send. What follows a part that failed would make no sense."""
        for position, part_state in enumerate(self.parts):
            if part_state.delivery in (Delivery.FAILED, Delivery.CANCELLED):
                break
            if part_state.delivery in (Delivery.PENDING, Delivery.UNKNOWN):
                return position
        return None

    def claim(self, part: int, until: datetime) -> Reference:
        part_state = self.parts[part]
        part_state.unsettled += part_state.delivery is Delivery.UNKNOWN
        part_state.delivery, part_state.attempts, self.not_before = (
            Delivery.UNKNOWN,
            part_state.attempts + 1,
            until,
        )
        return Reference(self.job.message, part, part_state.attempts)

    def awaits(self, reference: Reference) -> bool:
        return self.parts[reference.part].delivery is Delivery.UNKNOWN

    def advance(self, reference: Reference, delivery: Delivery) -> None:
        """An earlier attempt that arrived after all spares the next. One that failed first does not."""
        part_state = self.parts[reference.part]
        is_stale = reference.attempt in part_state.refused and not delivery.follows(Delivery.FAILED)
        if delivery.follows(part_state.delivery) and not is_stale:
            if reference.part == self.next_part:
                self.not_before = None
            part_state.delivery = delivery

    def fail(self, reference: Reference, failure: Failure, now: datetime, settle: timedelta) -> None:
        """The same failure may be told twice, in the answer and in a status, or after a later attempt."""
        part_state = self.parts[reference.part]
        is_under_way = part_state.delivery in (Delivery.UNKNOWN, Delivery.ACCEPTED, Delivery.SENT)
        if reference.attempt != part_state.attempts or not is_under_way:
            return
        if failure.remedy is Remedy.SETTLE and not self.awaits(reference):
            return
        self.error = failure.reason
        if failure.remedy is Remedy.SETTLE:
            self.not_before = now + settle
            return
        part_state.refused.append(reference.attempt)
        if failure.remedy is Remedy.RETRY and now < self.job.at + KEEP_TRYING:
            part_state.delivery = Delivery.PENDING
            self.not_before = now + timedelta(seconds=wait_after(failure, part_state.attempts))
        else:
            part_state.delivery = Delivery.FAILED

    def cancel(self) -> None:
        """A part that may have gone out stays unknown."""
        for part_state in self.parts:
            if part_state.delivery is Delivery.PENDING:
                part_state.delivery = Delivery.CANCELLED

    def report_on(self, message: Message) -> None:
        """A message has got as far as the least of its parts, and never moves backwards."""
        deliveries = [part_state.delivery for part_state in self.parts]
        least = (
            Delivery.FAILED if Delivery.FAILED in deliveries else min(deliveries, key=list(Delivery).index)
        )
        if least is Delivery.CANCELLED and message.delivery in (Delivery.ACCEPTED, Delivery.SENT):
            least = Delivery.FAILED  # A status took the acceptance back, and a takeover ended the retries.
        if least.follows(message.delivery):
            message.delivery = least
        message.error = self.error if least in (Delivery.PENDING, Delivery.UNKNOWN, Delivery.FAILED) else None
