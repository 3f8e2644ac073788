"""The mails of pairing: the code, and the notice that a pairing was replaced."""

import time
from dataclasses import dataclass
from html import escape

from activities.adapters.mail import Mail, Mailer
from activities.adapters.redis.challenges import Challenges
from activities.adapters.store.access.users import Users
from activities.config import Config
from activities.services.access.pairing import Pairings
from activities.services.playbook.contexts import Contexts
from domain.access.pairing import duration
from domain.access.users import User
from domain.conversation.jobs import PairingMail
from domain.messages import Channel, Sender
from domain.playbook.model import Playbook
from domain.session import ConversationId

_PAGE = (
    '<!doctype html><html lang="{language}"><body style="font:16px/1.5 system-ui,sans-serif;color:#1f2933">'
    '<div style="max-width:480px;margin:24px auto"><h2>{title}</h2>{body}</div></body></html>'
)
_CODE = '<p style="font:bold 32px monospace;letter-spacing:6px;padding:16px;background:#f1f5f9">'


@dataclass
class PairingMailer:
    challenges: Challenges
    config: Config
    contexts: Contexts
    mailer: Mailer
    pairings: Pairings
    users: Users

    async def send(self, conversation: ConversationId, job: PairingMail) -> None:
        """Nothing goes to an address that is nobody's, or for a code that no longer pairs."""
        user = await self.users.get(job.user) if job.user else None
        playbook = await self.contexts.playbook_for(conversation.context)
        if not (user and playbook):
            return
        code = None
        if job.about == "code":
            live = await self.challenges.live(self.pairings.sender_hash(job.sender), time.time())
            if not live or (live.nonce, live.epoch) != (job.nonce, user.epoch):
                return
            code = self.pairings.code_of(job.nonce)
            await self.users.remember_code(user.id, self.pairings.code_hash(code))
        await self.mailer.send(_mail(playbook, user, job, code, self.config.otp_ttl_seconds))


def _mail(playbook: Playbook, user: User, job: PairingMail, code: str | None, lifetime: float) -> Mail:
    values = {
        "assistant": playbook.name,
        "sender": _describe(playbook, job.sender),
        "time": duration(lifetime, playbook.language),
    }
    subject, news, warning = (
        playbook.say(f"{job.about}_mail_{part}", **values) for part in ("subject", "news", "warning")
    )
    greeting = playbook.say("mail_greeting", name=user.profile.name) if user.profile.name else None
    paragraphs = [text for text in (greeting, news, code, warning) if text]
    body = "".join(f"{_CODE if text == code else '<p>'}{escape(text)}</p>" for text in paragraphs)
    html = _PAGE.format(language=playbook.language, title=escape(playbook.name), body=body)
    return Mail([user.profile.email], subject, "\n\n".join(paragraphs), html)


def _describe(playbook: Playbook, sender: Sender) -> str:
    """Never by the sender's own name: they choose it, and could make the mail say anything."""
    if sender.channel is Channel.CHAT:
        return playbook.say("mail_from_browser")
    return (
        playbook.say("mail_from_number", phone=sender.phone)
        if sender.phone
        else playbook.say("mail_from_whatsapp")
    )
