"""One turn's calls to models, within its time and its caps. A fault is an alert and no result."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass

from limits import RateLimitItemPerDay

from activities.adapters.redis.throttle import Throttle
from activities.adapters.store.llm import Drafts
from activities.adapters.table.port import ConditionFailed, Table
from activities.adapters.whatsapp.client import WhatsApp
from activities.adapters.whatsapp.http import ProviderFailed
from activities.config import Config
from activities.services.access.gate import Gatekeeper, Paired
from activities.services.alerts import Alerts
from activities.services.llm.models import Models
from activities.services.llm.partial_reply import PartialReply
from domain.conversation.payloads import Turn
from domain.databases.prompt import WrittenQuery
from domain.errors import Invalid, Unavailable
from domain.knowledge.results import SearchResult
from domain.llm.prompts import Prompt
from domain.llm.proposal import Proposal
from domain.llm.wording import Unsupported, Wording
from domain.messages import Inbound
from domain.playbook.model import Playbook
from domain.session import Usage

# About twenty minutes of speech.
LONGEST_TRANSCRIPTION = 16_384
# OpenAI's Responses API refuses a lower limit.
FEWEST_TOKENS = 16


@dataclass
class ModelCalls:
    alerts: Alerts
    config: Config
    gatekeeper: Gatekeeper
    models: Models
    table: Table
    throttle: Throttle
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

    async def write_query(self, prompt: Prompt) -> WrittenQuery | None:
        """It has a turn's tokens to itself, since half a query is worth nothing."""
        if not await self._may_call("model"):
            return None
        async with self._call("model", self._chat_deadline):
            model, tokens = await self._calls.models.chat_model(), self._calls.config.model_max_tokens
            return await model.fill(WrittenQuery, prompt, tokens, self._meter)
        return None

    async def word(
        self, prompt: Prompt, found: SearchResult, language: str, partial: PartialReply
    ) -> SearchResult:
        """The worded answer; or nothing if the passages hold none; or, after a fault, what was found."""
        if self._tokens_left < FEWEST_TOKENS or not await self._may_call("model"):
            return found
        wording = Wording(found.passages or found.candidates, language)
        async with self._call("model", self._chat_deadline):
            model = await self._calls.models.chat_model()
            async with aclosing(model.write(prompt, self._tokens_left, self._meter)) as pieces:
                async for piece in pieces:
                    wording.add(piece)
                    await partial.follow(wording)
            return SearchResult(passages=[] if wording.admits_ignorance else [wording.finish()])
        return found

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
        """Not after a fault in this turn, nor once the contact or the context has had its day's calls."""
        if kind in self._failed:
            return False
        if self._calls_today >= self._calls.config.model_calls_per_day:
            detail = (
                "A contact reached PROSA_MODEL_CALLS_PER_DAY, and gets the rules' answers until tomorrow."
            )
            await self._calls.alerts.raise_alert("model_cap", detail)
            return False
        context = self._turn.conversation.context
        limit = RateLimitItemPerDay(self._calls.config.model_context_calls_per_day)
        if await self._calls.throttle.wait_for(limit, f"model:{context}"):
            detail = f"{context} reached PROSA_MODEL_CONTEXT_CALLS_PER_DAY. The rules answer for up to a day."
            await self._calls.alerts.raise_alert(f"model_cap:{context}", detail)
            return False
        return True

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
            await self._alert(
                kind, "The model's answer was not drawn from the knowledge, or changed its meaning"
            )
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
