"""Where a model looks for a question's answer: the surer source first."""

from collections.abc import Sequence
from dataclasses import dataclass

from activities.services.databases.answers import DataAnswer, DataAnswers
from activities.services.databases.inquiry import listed_by
from activities.services.llm.drafting import Drafting
from activities.services.llm.partial_reply import PartialReply
from domain.conversation.payloads import Turn
from domain.knowledge.results import Found, SearchResult
from domain.llm.prompts import to_answer
from domain.messages import Message
from domain.playbook.model import Playbook


@dataclass
class Answering:
    data_answers: DataAnswers
    drafting: Drafting
    partial: PartialReply
    # The contexts that the sender may draw on. The first is the one that they write to.
    usable: Sequence[Playbook]
    turn: Turn
    history: Sequence[Message]

    async def answer(self, question: str, found: SearchResult) -> DataAnswer:
        """From a sure passage, or else the databases, or else the passages that the search was unsure of."""
        playbook, data = self.usable[0], DataAnswer()
        if found.passages and (found := await self._word(question, found)).passages:
            return DataAnswer(found)
        if any(map(listed_by, self.usable)):
            write = self.drafting.write_query
            data = await self.data_answers.answer(self.usable, self.turn, question, self.history, write)
            if data.result.passages:
                return data
        if data.failed and (data.notes or self.data_answers.would_answer(self.usable, question, found)):
            data.result = SearchResult(passages=[Found(text=playbook.say("data_failed"))])
        else:
            data.result = await self._word(question, found) if found.candidates else found
        return data

    async def _word(self, question: str, found: SearchResult) -> SearchResult:
        playbook = self.usable[0]
        prompt = to_answer(playbook, found.passages or found.candidates, self.history, question)
        return await self.drafting.word(prompt, found, playbook.language, self.partial)
