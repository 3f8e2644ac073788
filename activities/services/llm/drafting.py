"""One turn's calls to models, within its time and its caps. A fault is an alert and no result."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass

from activities.adapters.store.llm import Drafts
from activities.adapters.table.port import ConditionFailed, Table
from activities.adapters.whatsapp.client import ProviderFailed, WhatsApp
from activities.config import Config
from activities.services.access.gate import Gatekeeper, Paired
from activities.services.alerts import Alerts
from activities.services.llm.models import Models
from activities.services.llm.partial_reply import PartialReply
from domain.conversation.payloads import Turn
from domain.errors import Invalid, Unavailable
from domain.knowledge.results import Found
from domain.llm.prompts import Prompt
from domain.llm.proposal import Proposal
from domain.llm.wording import Unsupported, Wording
from domain.messages import Inbound
from domain.playbook.model import Playbook
from domain.session import Usage

# About twenty minutes of speech.
LONGEST_TRANSCRIPTION = 16_384


@dataclass
class ModelCalls:
    alerts: Alerts
    config: Config
    gatekeeper: Gatekeeper
    models: Models
    table: Table
    whatsapp: WhatsApp

    async def for_turn(self, turn: Turn) -> "Drafting":
        drafts = Drafts(self.table, turn.conversation, turn.at)
        return Drafting(self, turn, drafts, await drafts.calls_today())


class Drafting:
    def __init__(self, calls: ModelCalls, turn: Turn, drafts: Drafts, calls_today: int) -> None:
        self._calls, self._turn, self._calls_today = calls, turn, calls_today
        self._deadline: float | None = None
        self._failed: set[str] = set()
        self.drafts, self.usage = drafts, Usage()

    async def transcribe(self, playbook: Playbook, notes: Sequence[Inbound]) -> dict[str, str]:
        heard = await asyncio.gather(*(self._transcribe(playbook, note) for note in notes))
        return {note.key: text for note, text in zip(notes, heard, strict=True) if text}

    async def propose(self, prompt: Prompt) -> Proposal | None:
        if not await self._may_call("model"):
            return None
        async with self._call("model", self._chat_deadline):
            model = await self._calls.models.chat_model()
            return await model.fill(Proposal, prompt, self._tokens_left, self._meter)
        return None

    async def word(self, prompt: Prompt, passages: Sequence[Found], partial: PartialReply) -> Found | None:
        """The worded answer; or None if the passages hold none; or, after a fault, the best passage."""
        if self._tokens_left <= 0 or not await self._may_call("model"):
            return passages[0]
        wording = Wording(passages)
        async with self._call("model", self._chat_deadline):
            model = await self._calls.models.chat_model()
            async with aclosing(model.write(prompt, self._tokens_left, self._meter)) as pieces:
                async for piece in pieces:
                    wording.add(piece)
                    await partial.follow(wording)
            if wording.admits_ignorance:
                return None
            return wording.finish()
        return passages[0]

    async def _transcribe(self, playbook: Playbook, note: Inbound) -> str | None:
        assert note.media
        if not await self._may_call("transcription"):
            return None
        async with self._call("transcription", self._time_from_now()):
            transcriber = await self._calls.models.transcriber()
            audio = await self._calls.whatsapp.fetch(note.sender, note.media)
            self._meter(Usage(calls=1))
            text = await transcriber.transcribe(audio, note.media.mime_type, playbook.language)
            spoken = note.model_copy(update={"text": text[:LONGEST_TRANSCRIPTION]})
            if note.user:
                spoken = await self._calls.gatekeeper.hide_codes(
                    spoken, Paired(note.user, self._turn.conversation.contact)
                )
            await self.drafts.keep_transcription(note.key, spoken.text)
            return spoken.text
        return None

    @property
    def _tokens_left(self) -> int:
        return self._calls.config.model_max_tokens - self.usage.output_tokens

    def _meter(self, usage: Usage) -> None:
        self.usage += usage

    def _time_from_now(self) -> float:
        return asyncio.get_running_loop().time() + self._calls.config.model_timeout_seconds

    @property
    def _chat_deadline(self) -> float:
        """The chat model's calls share one budget of time. Transcription has another."""
        self._deadline = self._deadline or self._time_from_now()
        return self._deadline

    async def _may_call(self, kind: str) -> bool:
        """Not after a fault in this turn, nor once the contact has had their calls of the day."""
        if self._calls_today >= self._calls.config.model_calls_per_day:
            detail = (
                "A contact reached PROSA_MODEL_CALLS_PER_DAY, and gets the rules' answers until tomorrow."
            )
            await self._calls.alerts.raise_alert("model_cap", detail)
            return False
        return kind not in self._failed

    @asynccontextmanager
    async def _call(self, kind: str, deadline: float) -> AsyncIterator[None]:
        self._calls_today += 1
        # Counted beside the call, which it must not delay, and not after it, which a crash would skip.
        counting = asyncio.create_task(self._count())
        try:
            async with asyncio.timeout_at(deadline):
                yield
        except TimeoutError:
            await self._alert(kind, "No reply within PROSA_MODEL_TIMEOUT_SECONDS")
        except Unsupported:
            await self._alert(kind, "The model's answer was not drawn from the knowledge")
        except (Unavailable, Invalid) as error:
            if not error.code.startswith(("model", "transcription")):
                raise
            await self._alert(kind, error.detail)
        except ConditionFailed:  # The draft was abandoned, or the contact erased.
            self._failed.add(kind)
        except ProviderFailed as error:
            await self._alert(kind, f"A voice note could not be fetched. {error.failure.reason}")
        await counting

    async def _count(self) -> None:
        with suppress(ConditionFailed, Unavailable):
            await self.drafts.count_call(self._turn.said[-1].key)

    async def _alert(self, kind: str, cause: str) -> None:
        self._failed.add(kind)
        await self._calls.alerts.raise_alert(kind, f"{cause.rstrip('.')}. The rules answered instead.")
