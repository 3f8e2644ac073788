"""Pairing by e-mail code: the exchange with an unpaired sender, and the pairing that it ends in."""

import base64
import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from activities.adapters.keyring import Keyring
from activities.adapters.redis.challenges import Challenge, Challenges, Move, MoveResult, RedisDown
from activities.adapters.store.access.budgets import Budgets
from activities.adapters.store.access.users import Users
from activities.adapters.store.contacts import Contacts
from activities.adapters.table.port import ConditionFailed, Table
from activities.config import Config
from activities.services.access.directory import Directory
from activities.services.alerts import Alerts
from domain.access import pairing as rules
from domain.access.pairing import ChallengeResult
from domain.access.users import Pairing, User
from domain.conversation.jobs import PairingMail
from domain.conversation.payloads import Gate, Verdict
from domain.messages import Inbound, Sender
from domain.playbook.model import Playbook
from domain.session import ConversationId


@dataclass
class Pairings:
    alerts: Alerts
    challenges: Challenges
    config: Config
    contacts: Contacts
    directory: Directory
    keys: Keyring
    table: Table
    users: Users

    def code_of(self, nonce: str) -> str:
        return rules.code_from(self.keys.digest("pairing code", nonce))

    def code_hash(self, code: str) -> str:
        return self.keys.digest("typed code", code)

    def sender_hash(self, sender: Sender) -> str:
        parts = [sender.channel_id] if sender.channel_id else [sender.channel, sender.phone or ""]
        return self.keys.digest("pairing sender", *parts)

    async def converse(
        self,
        playbook: Playbook,
        conversation: ConversationId,
        said: list[Inbound],
        gate: Gate | None,
        now: datetime,
    ) -> tuple[User | None, Verdict]:
        """The user, if one of these messages paired its sender. Otherwise the verdict keeps them out."""
        verdict = Verdict(gate=gate)
        for inbound in said:
            gate = verdict.gate
            try:
                step = await self._play(inbound, now)
            except RedisDown as error:
                await self.alerts.raise_alert("pairing", f"Nobody new can pair. {error.detail}")
                step = MoveResult(outcome=ChallengeResult.UNAVAILABLE)
            if step.outcome is ChallengeResult.RIGHT and step.challenge:
                if user := await self._pair(step.challenge, conversation, inbound, now):
                    return user, verdict
                step = MoveResult(outcome=ChallengeResult.NO_CHALLENGE)

            live = step.challenge
            expires_at = datetime.fromtimestamp(live.expires, UTC) if live else None
            if step.outcome is ChallengeResult.UNAVAILABLE and gate:
                expires_at = gate.expires_at
            held = rules.question_to_hold(gate, inbound)
            verdict.gate = Gate(sender=inbound.sender, held=held, expires_at=expires_at)
            verdict.asking = "@code" if expires_at else "@email"
            if step.outcome is ChallengeResult.ISSUED and live:
                # For an unknown address too, so that the turn does the same work.
                mail = PairingMail(
                    at=now, about="code", user=live.user, sender=inbound.sender, nonce=live.nonce
                )
                verdict.mails = [mail]
            # In a burst, a line that changed nothing must not hide what an earlier one brought about.
            if not verdict.reply or step.outcome not in (
                ChallengeResult.WAITING,
                ChallengeResult.NO_CHALLENGE,
            ):
                verdict.reply = self._reply(playbook, step, inbound, is_first=gate is None)
        return None, verdict

    def _reply(self, playbook: Playbook, step: MoveResult, inbound: Inbound, *, is_first: bool) -> str:
        live = step.challenge
        return playbook.say(
            rules.phrase_for(
                step.outcome, inbound.text, is_first=is_first, by_phone=bool(live and live.by_phone)
            ),
            email=self.keys.decrypt(base64.b64decode(live.masked)).decode() if live else "",
            attempts=live.attempts if live else 0,
            time=rules.duration(step.wait or self.config.otp_ttl_seconds, playbook.language),
        )

    async def _play(self, inbound: Inbound, now: datetime) -> MoveResult:
        """One message's move against its sender's challenge."""
        sender = self.sender_hash(inbound.sender)
        live = await self.challenges.live(sender, now.timestamp())
        guess = inbound.codes[0] if live and inbound.codes else ""
        fresh = None if guess else await self._challenge_asked_for(inbound, live, now)
        about = fresh or live
        budgets = Budgets(self.table, [sender, about.address] if about else [], now)
        move = Move(
            now=now.timestamp(),
            seen=live.nonce if live else "",
            guess=guess,
            fresh=fresh,
            within_budget=await (budgets.charge(inbound.key) if guess else budgets.have_room()),
        )
        pause = self.config.otp_resend_seconds
        step = await self.challenges.play(sender, about.address if about else "", inbound.key, move, pause)
        if guess and step.outcome not in (ChallengeResult.WRONG, ChallengeResult.LAST_WRONG):
            await budgets.refund(inbound.key)
        return step

    async def _challenge_asked_for(
        self, inbound: Inbound, live: Challenge | None, now: datetime
    ) -> Challenge | None:
        text = inbound.text
        if email := rules.find_address(text):
            link = await self.users.email_link(email)
            return self._challenge(
                now, email, *((link.user, link.epoch) if link and link.active else ("", 0))
            )
        if live:
            return self._renewed(live, now) if rules.asks_resend(text) else None
        sender = inbound.sender
        if not sender.phone or rules.is_bare_code(text):
            return None
        link = await self.users.phone_link(sender.phone) or await self.users.paired_phone_link(
            sender.channel, sender.phone
        )
        if (user := await self.users.follow(link)) and user.profile.active:
            return self._challenge(now, user.profile.email, user.id, user.epoch, by_phone=True)
        return None

    def _challenge(
        self, now: datetime, email: str, user: str, epoch: int, *, by_phone: bool = False
    ) -> Challenge:
        masked = base64.b64encode(self.keys.encrypt(rules.mask(email).encode())).decode()
        address = self.directory.address_hash(email)
        return self._renewed(
            Challenge(address=address, masked=masked, user=user, epoch=epoch, by_phone=by_phone), now
        )

    def _renewed(self, challenge: Challenge, now: datetime) -> Challenge:
        nonce = secrets.token_hex(16)
        code = self.code_hash(self.code_of(nonce))
        expires = now.timestamp() + self.config.otp_ttl_seconds
        renewal = {"nonce": nonce, "code": code if challenge.user else "", "expires": expires}
        return challenge.model_copy(update=renewal | {"attempts": rules.ATTEMPTS})

    async def _pair(
        self, challenge: Challenge, conversation: ConversationId, inbound: Inbound, now: datetime
    ) -> User | None:
        """None if the user's access was taken away since the code was mailed."""
        users, sender = self.users, inbound.sender
        while (user := await self.users.get(challenge.user)) and user.epoch == challenge.epoch:
            # A phone alone is all that identifies its sender. Beside an id it is only worth having if it is
            # free.
            keeps_phone = not sender.channel_id or await _phone_is_free_for(users, user, sender)
            pairing = Pairing(
                channel=sender.channel,
                channel_id=sender.channel_id,
                phone=sender.phone if keeps_phone else None,
                contact=conversation.contact,
                at=now,
                message=inbound.key,
                replaced=any(each.channel == sender.channel for each in user.pairings),
            )
            with suppress(ConditionFailed):
                await self._release(pairing, user)
                attach = self.contacts.attach(user.id, conversation.contact)
                return await self.users.save(user, user.with_pairing(pairing), attach)
        return None

    async def _release(self, pairing: Pairing, taker: User) -> None:
        """End other users' pairings with this id or phone, such as that of a handset's former holder."""
        for alias in pairing.aliases:
            holder = await self.users.follow(await self.users.sender_link(alias))
            if holder and holder.id != taker.id and (theirs := holder.pairing_of(alias)):
                await self.directory.close_ended(await self.users.save(holder, holder.without([theirs])))

    async def learn_phone(self, user: User, sender: Sender) -> None:
        """Record the phone that a paired id arrives with, so that a payload with the phone alone is known
        too."""
        users, pairing = self.users, user.pairing_of(sender)
        if not pairing or pairing.channel != sender.channel or sender.phone in (None, pairing.phone):
            return
        if await _phone_is_free_for(users, user, sender):
            with suppress(ConditionFailed):
                await self.users.save(
                    user, user.with_pairing(pairing.model_copy(update={"phone": sender.phone}))
                )


async def _phone_is_free_for(users: Users, user: User, sender: Sender) -> bool:
    if not sender.phone or sender.phone == user.profile.phone:
        return True
    links = (
        await users.phone_link(sender.phone),
        await users.paired_phone_link(sender.channel, sender.phone),
    )
    return all(link is None or link.user == user.id for link in links)
