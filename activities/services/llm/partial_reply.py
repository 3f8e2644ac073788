"""Passing a model's wording on, as it grows, to a caller who streams the turn."""

import secrets

from activities.adapters.redis.live import Live, turn_topic
from activities.adapters.store.llm import Drafts
from domain.llm.wording import Wording
from domain.messages import Inbound


class PartialReply:
    def __init__(self, live: Live, drafts: Drafts, inbound: Inbound, welcome: str | None) -> None:
        self._live = live
        self._drafts = drafts
        self._inbound = inbound
        self._opening = f"{welcome}\n\n" if welcome else ""
        self._id = secrets.token_hex(4)
        self._sent = ""
        self._is_firm = inbound.stream == "sentence"

    @property
    def said(self) -> str:
        """What has gone out and cannot be taken back."""
        return self._sent if self._is_firm else ""

    async def follow(self, wording: Wording) -> None:
        """A sentence is stored before it goes out, so that a turn taken again can begin with it."""
        text = wording.checked if self._is_firm else wording.text
        whole, offset = self._opening + text, len(self._sent)
        if not (self._inbound.stream and text and len(whole) > offset):
            return
        if self._is_firm:
            await self._drafts.say(self._inbound.key, self._sent, whole)
        self._sent = whole
        piece = {"draft": self._id, "offset": offset, "text": whole[offset:], "firm": self._is_firm}
        self._live.publish(turn_topic(self._inbound.key), {"type": "piece", **piece})
