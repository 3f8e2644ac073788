"""Fetching the evidence that a turn's response calls for: passages, and what models make of it."""

import asyncio
from dataclasses import dataclass

from activities.adapters.redis.live import Live
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.topics.classifier import classifier_of
from activities.config import Config
from activities.services.conversation.history import History
from activities.services.databases.answers import DataAnswers
from activities.services.databases.inquiry import listed_by
from activities.services.knowledge.base import KnowledgeBase
from activities.services.llm.answering import Answering
from activities.services.llm.drafting import ModelCalls
from activities.services.llm.partial_reply import PartialReply
from activities.services.playbook.contexts import Contexts
from activities.services.whatsapp.sending import Sending
from domain.conversation.agent import Evidence, Response, respond
from domain.conversation.payloads import Consultation, Turn, TurnPlan, Verdict
from domain.conversation.turn import session_to_answer
from domain.databases.questions import without_columns
from domain.knowledge.results import Found, SearchResult
from domain.llm import prompts
from domain.llm.wording import carry_on
from domain.messages import Author, Inbound, Message
from domain.playbook.model import Playbook

# Beyond the models' own time, for a worker to take the activity up and to answer by rules.
SPARE_SECONDS = 5


@dataclass
class Agents:
    config: Config
    contexts: Contexts
    data_answers: DataAnswers
    history: History
    knowledge: KnowledgeBase
    live: Live
    model_calls: ModelCalls
    sending: Sending
    sessions: Sessions
    transcripts: Transcripts

    async def by_rules(
        self, playbook: Playbook, turn: Turn, verdict: Verdict | None, transcriptions: dict[str, str]
    ) -> TurnPlan:
        """The plan also says whether a model could do better."""
        evidence = Evidence(classifier_of(playbook), transcriptions, quoted=await self._quoted(turn))
        plan = await self._respond(playbook, turn, verdict, evidence)
        if turn.said and not (turn.rules_only or turn.failed):
            has_notes = bool(self._voice_notes(playbook, turn, plan))
            chats = bool(self.config.model and (has_notes or plan.is_unsure or _has_passage(plan, evidence)))
            if budgets := has_notes + chats:
                plan.consult = budgets * self.config.model_timeout_seconds + SPARE_SECONDS
                plan.consult += self.data_answers.seconds if playbook.is_private else 0
        return plan

    async def with_models(self, consultation: Consultation) -> TurnPlan:
        """Wherever a model fails, what the rules said stands."""
        turn, first, verdict = consultation.turn, consultation.reading, consultation.reading.verdict
        playbook = await self.contexts.playbook_of(turn.conversation)
        session = session_to_answer(turn, verdict.user if verdict else None)
        if session.is_with_bot:
            await self.sending.show_typing(turn.said[-1])
        drafting, past = await asyncio.gather(
            self.model_calls.for_turn(turn),
            self.history.recent(session, verdict.contexts if verdict else [], prompts.REMEMBERED_MESSAGES),
        )
        heard = await drafting.transcribe(playbook, self._voice_notes(playbook, turn, first))
        evidence = Evidence(
            classifier_of(playbook), first.transcriptions | heard, quoted=await self._quoted(turn)
        )
        response = await self._respond(playbook, turn, verdict, evidence)
        partial = PartialReply(self.live, drafting.drafts, turn.said[-1], verdict.reply if verdict else None)
        usable = await self._usable(playbook, verdict)
        if self.config.model and response.is_unsure:
            databases = [key for each in usable for key in listed_by(each)]
            prompt = prompts.to_understand(
                playbook, session.progress, past, response.text, response.candidates, databases
            )
            evidence.proposal = await drafting.propose(prompt)
            response = await self._respond(playbook, turn, verdict, evidence)
        if (
            self.config.model
            and (question := response.question)
            and _is_open_to_answer(response, turn, evidence)
        ):
            answering = Answering(self.data_answers, drafting, partial, usable, turn, past)
            answer = await answering.answer(question, evidence.passages[question])
            evidence.passages[question] = answer.result
            response = respond(playbook, turn, verdict, evidence)
            response.notes = answer.notes
            if response.decision and response.decision.drawn_from:
                response.decision.files = [*answer.files, *response.decision.files]
        response.usage = first.usage + drafting.usage
        if partial.said:
            carry_on(response, partial.said, session.progress)
        return response

    async def _respond(
        self, playbook: Playbook, turn: Turn, verdict: Verdict | None, evidence: Evidence
    ) -> Response:
        response = respond(playbook, turn, verdict, evidence)
        if not (question := response.question) or question in evidence.passages:
            return response
        found = await self.knowledge.search(playbook, verdict.contexts if verdict else [], question)
        kept = evidence.passages[question] = without_columns(found, question, playbook.language)
        response = respond(playbook, turn, verdict, evidence)
        if (
            self.config.model
            or kept.passages
            or not (playbook.is_private and _is_open_to_answer(response, turn, evidence))
        ):
            return response
        if self.data_answers.would_answer(await self._usable(playbook, verdict), question, found):
            evidence.passages[question] = SearchResult(
                passages=[Found(text=playbook.say("data_needs_model"))]
            )
            response = respond(playbook, turn, verdict, evidence)
            if response.decision:
                # So that the owner sees what a topic with a query step could answer.
                response.decision.unanswered = question
        return response

    async def _usable(self, playbook: Playbook, verdict: Verdict | None) -> list[Playbook]:
        return await self.knowledge.usable_from(playbook, verdict.contexts if verdict else [])

    async def _quoted(self, turn: Turn) -> dict[str, Message]:
        """A button's id comes from the customer's phone, so it counts only if it names their own message."""
        quoted, last = {}, turn.session
        for inbound in turn.said:
            if last and inbound.quote and (id := inbound.quote.message):
                session = last if id.thread == last.id else await self.sessions.get(id.thread)
                is_theirs = session and (session.conversation, session.user) == (
                    turn.conversation,
                    inbound.user,
                )
                if (
                    is_theirs
                    and (message := await self.transcripts.get(id))
                    and message.author is not Author.NOTE
                ):
                    quoted[inbound.key] = message
        return quoted

    def _voice_notes(self, playbook: Playbook, turn: Turn, plan: TurnPlan) -> list[Inbound]:
        """Those still to transcribe. One sent before its sender paired may be the code, read aloud."""
        return [
            inbound
            for inbound in (turn.to_answer(plan.verdict) if self.config.transcription_url else [])
            if inbound.media and inbound.media.kind == "audio" and inbound.media.source
            if inbound.key not in plan.transcriptions and (inbound.user or not playbook.is_private)
        ]


def _has_passage(response: Response, evidence: Evidence) -> bool:
    """Whether the reply opens with one, which a model could word better."""
    found = evidence.passages.get(response.question or "")
    return bool(found and found.passages and response.decision and response.decision.drawn_from)


def _is_open_to_answer(response: Response, turn: Turn, evidence: Evidence) -> bool:
    """Whether the reply would give an answer. A question that named a topic has the topic for its answer."""
    if _has_passage(response, evidence):
        return True
    if response.may_not_ask:
        return False
    decision, last = response.decision, turn.session
    topic = last.progress.topic if last and last.is_open else None
    if not (decision and decision.actions) or decision.handoff_reason or decision.close_reason:
        return False
    return decision.progress.topic in (topic, None)
