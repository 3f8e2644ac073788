"""The gate before a private context: who is let in, and what the others are told."""

from dataclasses import dataclass
from datetime import datetime

from activities.adapters.playbook.folder import Playbooks
from activities.adapters.store.access.users import Users
from activities.services.access.directory import Directory
from activities.services.access.pairing import Pairings
from domain.access.pairing import is_bare_code, take_codes
from domain.access.users import User
from domain.conversation.jobs import PairingMail
from domain.conversation.payloads import Gate, Verdict
from domain.messages import Inbound, Sender
from domain.playbook.model import Playbook
from domain.session import ConversationId


@dataclass(frozen=True, slots=True)
class Paired:
    user: str
    contact: str


@dataclass
class Gatekeeper:
    directory: Directory
    pairings: Pairings
    playbooks: Playbooks
    users: Users

    async def find_pairing(self, sender: Sender) -> Paired | None:
        """An inactive user's pairing is not found, and a vouched sender has none."""
        link = None if sender.email else await self.users.sender_link(sender)
        return Paired(link.user, link.contact) if link and link.active and link.contact else None

    async def hide_codes(self, inbound: Inbound, paired: Paired | None) -> Inbound:
        """Take codes out of a message before anything records it. A known user's other numbers stay."""
        text, codes = take_codes(inbound.text)
        if codes and (paired or inbound.sender.email):
            known = paired or await self.users.sender_link(inbound.sender)
            theirs = set(await self.users.last_codes(known.user) if known else [])
            text, codes = take_codes(inbound.text, lambda code: self.pairings.code_hash(code) in theirs)
        if not codes:
            return inbound
        # One message is one guess, however many numbers it holds.
        return inbound.model_copy(update={"text": text, "codes": (self.pairings.code_hash(codes[0]),)})

    async def check(
        self,
        playbook: Playbook,
        conversation: ConversationId,
        batch: list[Inbound],
        gate: Gate | None,
        now: datetime,
    ) -> Verdict:
        """It may run again for the same messages, and then says the same and spends nothing."""
        last = batch[-1]
        user = await self._known_user(last)
        if user and all(user.admits(inbound.sender) for inbound in batch):
            await self.pairings.learn_phone(user, last.sender)
        elif last.sender.email:
            return Verdict(reply=playbook.say("no_access"))
        else:
            said = [inbound for inbound in batch if inbound.kind == "message"]
            user, verdict = await self.pairings.converse(playbook, conversation, said, gate, now)
            if not user:
                return verdict
        return await self._admit(playbook, user, batch, now)

    async def _known_user(self, inbound: Inbound) -> User | None:
        if inbound.user and (user := await self.users.get(inbound.user)) and user.admits(inbound.sender):
            return user
        return await self.users.follow(await self.users.sender_link(inbound.sender))

    async def _admit(self, playbook: Playbook, user: User, batch: list[Inbound], now: datetime) -> Verdict:
        verdict = Verdict(user=user.id, contexts=user.private_contexts(self.playbooks.all()))
        keys = [inbound.key for inbound in batch]
        if made := next((each for each in user.pairings if each.message in keys), None):
            await self.directory.close_ended(user)
            name = user.profile.name.partition(" ")[0]
            verdict.reply = playbook.say("paired_by_name", name=name) if name else playbook.say("paired")
            code, *rest = batch[keys.index(made.message) :]
            verdict.after_code = [inbound.key for inbound in rest if not is_bare_code(inbound.text)]
            if made.replaced:
                verdict.mails = [PairingMail(at=now, about="replaced", user=user.id, sender=code.sender)]
        if playbook.id not in verdict.contexts:
            return Verdict(reply=playbook.say("no_access"), mails=verdict.mails)
        return verdict
