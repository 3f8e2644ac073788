"""Live fan-out over Redis. Nothing here must last: a listener who misses an event reads the store."""

import asyncio
import json
import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import RedisError

from domain.session import ConversationId

Event = dict[str, Any]

# Every listener is sent this when events may have been missed.
RESYNC: Event = {"type": "resync"}
SESSIONS = "sessions"
BACKLOG = 5000
# What no caller waits for is gathered this long, so that a busy worker makes few round trips.
LINGER_SECONDS = 0.1


def turn_topic(key: str) -> str:
    """Where the answer to one message, and its deltas, appear."""
    return f"turn/{key}"


def conversation_topic(conversation: ConversationId) -> str:
    return f"conversation/{conversation}"


class Live:
    """A process subscribes once and sorts events by topic itself, so that a listener costs no round trip."""

    def __init__(self, redis: Redis, name: str) -> None:
        self._redis = redis
        self._channel = f"prosa:{name}:live"
        self._listeners: defaultdict[str, set[asyncio.Queue[Event]]] = defaultdict(set)
        # It marks this process's own events, which its listeners have had already.
        self._origin = f"{secrets.token_hex(8)}\n"
        self._unsent: list[str] = []
        self._is_awaited = asyncio.Event()
        self._sending: asyncio.Task[None] | None = None

    def publish(self, topic: str, event: Event) -> None:
        """In order, and without waiting: a slow Redis must not hold up a turn."""
        is_for_a_caller = topic.startswith(turn_topic(""))
        if topic in self._listeners:
            self._hand(topic, event)
            if is_for_a_caller:
                return
        self._unsent.append(f"{topic} {json.dumps(event)}")
        if is_for_a_caller:
            self._is_awaited.set()
        if self._sending is None or self._sending.done():
            self._sending = asyncio.create_task(self._send())

    def announce(self, conversation: ConversationId, session_id: str, **facts: object) -> None:
        """Tell consoles, and the conversation's own visitor, that a session or its transcript changed."""
        event = {"type": "session", "id": session_id, "context": conversation.context, **facts}
        self.publish(SESSIONS, event)
        self.publish(conversation_topic(conversation), event)

    @contextmanager
    def listen(self, topic: str) -> Iterator[asyncio.Queue[Event]]:
        queue = asyncio.Queue[Event](BACKLOG)
        self._listeners[topic].add(queue)
        try:
            yield queue
        finally:
            self._listeners[topic].discard(queue)
            if not self._listeners[topic]:
                del self._listeners[topic]

    async def relay(self) -> None:
        """Feed this process's listeners, until cancelled."""
        while True:
            with suppress(RedisError, OSError):
                async with self._redis.pubsub() as subscription:
                    await subscription.subscribe(self._channel)
                    while True:
                        if message := await subscription.get_message(timeout=30):
                            self._dispatch(message)
            await asyncio.sleep(1)

    def _dispatch(self, message: dict[str, Any]) -> None:
        if message["type"] == "subscribe":
            for topic in self._listeners:
                self._hand(topic, RESYNC)
        elif message["type"] == "message" and not message["data"].startswith(self._origin):
            for line in message["data"].split("\n"):
                topic, _, event = line.partition(" ")
                if topic in self._listeners:
                    self._hand(topic, json.loads(event))

    def _hand(self, topic: str, event: Event) -> None:
        for queue in self._listeners[topic]:
            if queue.full():
                queue.get_nowait()
            queue.put_nowait(RESYNC if queue.qsize() == BACKLOG - 1 else event)

    async def _send(self) -> None:
        while self._unsent:
            with suppress(TimeoutError):
                async with asyncio.timeout(LINGER_SECONDS):
                    await self._is_awaited.wait()
            self._is_awaited.clear()
            lines, self._unsent = self._unsent, []
            with suppress(RedisError, OSError):
                await self._redis.publish(self._channel, self._origin + "\n".join(lines))
