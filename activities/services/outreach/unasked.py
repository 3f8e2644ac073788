"""What a commit does about messages that the customer did not ask for. An ordinary turn costs it no I/O."""

from dataclasses import dataclass

from activities.adapters.store.outreach.messages import OutreachStore
from activities.adapters.store.outreach.opt_outs import OptOutStore
from activities.adapters.table.port import Operation
from domain.conversation.change import Change
from domain.conversation.commands import Command, Opening, Outcome, Refusal
from domain.conversation.jobs import Send
from domain.errors import Conflict
from domain.messages import Author
from domain.outreach.message import OptOut, OutreachStatus
from domain.outreach.nudges import spend_nudges
from domain.outreach.survey import ask_for_rating, session_to_survey
from domain.playbook.model import Playbook
from domain.session import ConversationId


@dataclass
class Unasked:
    opt_outs: OptOutStore
    outreach_store: OutreachStore

    async def complete(self, change: Change, playbook: Playbook) -> list[Operation]:
        """Add the nudge or the survey that is due, and give what else the transaction must write or check."""
        context = change.conversation.context
        if change.opts_out:
            return await self.opt_outs.recording(
                context, change.opts_out, OptOut(at=change.at, by="customer")
            )
        if change.opts_in and (lifting := await self.opt_outs.lifting(context, change.opts_in)):
            _say_first(change, playbook.say("opted_in"))
            return lifting
        if opening := _unprompted(change.command):
            return [*self.opt_outs.none_for(context, opening.sender), *self._sent(change, opening)]
        if change.nudge:
            session = change.revisions[-1].session
            text = spend_nudges(playbook, session, change.at)
            if text and not await self.opt_outs.get(context, session.sender):
                # It asks nothing of its own, so an answer that quotes it is one to the pending question.
                change.say(session.next_message_id(), session.sender, text=text, asking=session.asking)
        resolved = session_to_survey(change) if playbook.survey else None
        if playbook.survey and resolved and not await self.opt_outs.get(context, resolved.sender):
            ask_for_rating(change, resolved, playbook.survey)
        return []

    async def refusal(self, conversation: ConversationId, command: Command) -> Outcome | None:
        """Why the commit of this command would fail for good, as when a cancellation has won the race."""
        if not (opening := _unprompted(command)):
            return None
        if await self.opt_outs.get(conversation.context, opening.sender):
            return _refused("opted_out", "This person has asked not to be written to.")
        if opening.outreach:
            outreach = await self.outreach_store.get(opening.outreach.id)
            if not outreach or outreach.status is not OutreachStatus.SCHEDULED:
                return _refused("not_scheduled", "It is no longer scheduled.")
        return None

    def _sent(self, change: Change, opening: Opening) -> list[Operation]:
        if not opening.outreach:
            return []
        for job in change.jobs:
            if isinstance(job, Send):
                job.outreach = opening.outreach
        session_id = change.revisions[-1].session.id
        return [self.outreach_store.move(opening.outreach, OutreachStatus.SENT, session_id=session_id)]


def _refused(code: str, detail: str) -> Outcome:
    return Outcome(refusal=Refusal.of(Conflict(code, detail)))


def _unprompted(command: Command | None) -> Opening | None:
    """A hand-back or a transfer opens a session too, but in a conversation that is under way."""
    return command.opening if command and command.kind == "open" else None


def _say_first(change: Change, text: str) -> None:
    if reply := next((message for message in change.messages if message.author is Author.BOT), None):
        reply.text = f"{text}\n\n{reply.text}".strip()
        if change.answer:
            change.answer.reply = f"{text}\n\n{change.answer.reply or ''}".strip()
