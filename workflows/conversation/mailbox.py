"""What has reached a conversation and waits for its loop."""

import asyncio
from collections import deque
from contextlib import suppress
from datetime import timedelta
from typing import Any, TypeVar

from temporalio import workflow
from temporalio.api.common.v1 import Payload
from temporalio.common import RawValue

from domain.conversation.commands import Command, Outcome
from domain.conversation.payloads import FinishedCall
from domain.messages import Inbound

Content = TypeVar("Content", Inbound, Command)

# A turn is one transaction, of at most 100 items and 4 MB.
BATCH_MESSAGES = 25
BATCH_CHARACTERS = 100_000
# A burst is gathered for at most this many times the playbook's `burst`.
BURST_CEILING = 4
# What a new run's input may carry, well inside Temporal's 2 MB.
CARRIED_MESSAGES = 200
# A signal sent with no input is parked like any other that cannot be read.
NO_INPUT = RawValue(Payload())
# Runs of format 1 took an edit or a deletion with its neighbours, and asked no agent about it.
CORRECTIONS = "corrections"


class Order:
    def __init__(self, command: Command) -> None:
        self.command = command
        self.outcome: Outcome | None = None


class Mailbox:
    def __init__(self, carried: list[Inbound]) -> None:
        self.messages = list(carried)
        self.orders = deque[Order]()
        # They are not carried to the next run, which asks for them again: their jobs are still pending.
        self.results: dict[str, FinishedCall] = {}
        self.unreadable = deque[Any]()
        self.arrivals = 0
        self._first_at = self._last_at = workflow.now()

    def receive_message(self, signal: RawValue) -> None:
        if not (inbound := self._read(signal, Inbound)):
            return
        self._last_at = workflow.now()
        if not self.messages:
            self._first_at = self._last_at
        for position, waiting in enumerate(self.messages):
            if waiting.key == inbound.key:
                self.messages[position] = inbound if waiting.placeholder else waiting
                return
        self.messages.append(inbound)

    def receive_result(self, call: FinishedCall) -> None:
        self.results[call.job.id] = call

    def receive_command(self, signal: RawValue, **given: str) -> None:
        if command := self._read(signal, Command, **given):
            self.orders.append(Order(command))

    def order(self, command: Command) -> Order:
        self.arrivals += 1
        self.orders.append(Order(command))
        return self.orders[-1]

    def _read(self, signal: RawValue, model: type[Content], **given: str) -> Content | None:
        """The SDK drops a signal that it cannot convert, so signals come raw and are read here.

        One under a key that this worker lacks fails the task, and so waits for a worker that has the key.
        """
        self.arrivals += 1
        content: Any = signal.payload.data
        try:
            content = workflow.payload_converter().from_payload(signal.payload)
            return model.model_validate(content | given)
        except (ValueError, TypeError, KeyError):
            self.unreadable.append(content)
            return None

    @property
    def has_mail(self) -> bool:
        return bool(self.orders or self.unreadable or self.messages or self.results)

    @property
    def can_be_carried(self) -> bool:
        small = len(self.messages) <= CARRIED_MESSAGES and _length(self.messages) <= BATCH_CHARACTERS
        return small and not (self.orders or self.unreadable or self.results)

    async def gather_burst(self) -> None:
        """Wait until the sender has paused, the ceiling is reached, or a person steps in."""
        pause = timedelta(seconds=self.messages[0].burst)
        while not self._cuts_in():
            left = min(self._last_at + pause, self._first_at + pause * BURST_CEILING) - workflow.now()
            if left <= timedelta(0):
                return
            with suppress(asyncio.TimeoutError):
                await workflow.wait_condition(
                    self._cuts_in, timeout=left, timeout_summary="Wait for more lines"
                )

    def next_batch(self) -> list[Inbound]:
        """One request, or all the WhatsApp lines in the order they were sent. They stay until `drop`ped."""
        if not self.messages[0].sender.channel.is_provider:
            return self.messages[:1]
        now = workflow.now()
        lines = (inbound for inbound in self.messages if inbound.sender.channel.is_provider)
        batch = sorted(lines, key=lambda inbound: inbound.sent_at or now)[:BATCH_MESSAGES]
        while _length(batch) > BATCH_CHARACTERS:
            batch.pop()
        keys = {inbound.key for inbound in batch}
        for position, inbound in enumerate(batch):
            # These answer an earlier question than their neighbours, so each is a turn of its own.
            is_correction = (
                inbound.original and inbound.original not in keys and workflow.patched(CORRECTIONS)
            )
            if inbound.quote or is_correction:
                return batch[: position or 1]
        return batch

    def drop(self, handled: list[Inbound]) -> None:
        """By identity, since real content may have taken a placeholder's place meanwhile."""
        self.messages = [
            inbound for inbound in self.messages if not any(inbound is other for other in handled)
        ]

    def amend(self, key: str, **facts: object) -> None:
        self.messages = [i.model_copy(update=facts) if i.key == key else i for i in self.messages]

    def supersedes(self, batch: list[Inbound]) -> bool:
        """Whether a draft for `batch` is out of date: a person stepped in, or the sender wrote more."""
        if any(order.command.silences_the_bot for order in self.orders):
            return True
        return len(self.messages) > len(batch) and len(self.next_batch()) > len(batch)

    def _cuts_in(self) -> bool:
        return bool(self.orders) or len(self.messages) >= BATCH_MESSAGES


def _length(messages: list[Inbound]) -> int:
    return sum(len(inbound.text) for inbound in messages)
