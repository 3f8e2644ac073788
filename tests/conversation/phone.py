"""A WhatsApp conversation played in memory, through the functions that the workflow and its activity call."""

from datetime import UTC, datetime, timedelta
from itertools import count

from activities.adapters.topics.classifier import classifier_of
from domain.conversation.agent import Evidence, respond
from domain.conversation.change import Change
from domain.conversation.deadlines import meet_deadline, next_deadline
from domain.conversation.payloads import Stored, Turn, TurnPlan
from domain.conversation.turn import take_turn
from domain.messages import Channel, Inbound, Quote, Sender
from domain.playbook.model import Playbook
from domain.session import ConversationId

CONVERSATION = ConversationId(context="clima", contact="someone")
SENDER = Sender(channel=Channel.META, account="1", address="5511988887777", phone="+5511988887777")
CLIMA = {
    "id": "clima",
    "access": "public",
    "out_of_scope": ["vaga de emprego"],
    "topics": [
        {
            "id": "ar",
            "title": "Ar-condicionado",
            "examples": ["quero instalar um ar-condicionado", "orçamento de split"],
            "questions": [
                {"id": "aparelhos", "label": "Aparelhos", "ask": "Quantos aparelhos?", "type": "integer"},
                {
                    "id": "imovel",
                    "ask": "Qual o imóvel?",
                    "type": "choice",
                    "options": ["Casa", "Sala", "Loja"],
                },
                {"id": "tomada", "label": "Tomada", "ask": "Já tem tomada?", "type": "boolean"},
                {"id": "urgente", "label": "Urgente", "ask": "É urgente?", "type": "boolean"},
            ],
        },
        {
            "id": "vazamento",
            "title": "Vazamento",
            "examples": ["tenho um vazamento", "cano furado"],
            "questions": [{"id": "endereco", "label": "Endereço", "ask": "Qual é o endereço?"}],
        },
    ],
    "collect": [{"id": "email", "label": "E-mail", "ask": "Qual é o seu e-mail?", "type": "email"}],
}
TO_SUMMARY = ["quero instalar um ar-condicionado", "2", "Casa", "sim", "não", "ana@exmaple.com"]


class Phone:
    def __init__(self, *lines, **changes):
        self.playbook, self.now = (
            Playbook.model_validate(CLIMA | changes),
            datetime(2030, 1, 7, 13, tzinfo=UTC),
        )
        self.sessions, self.messages, self._ids = {}, [], map(str, count(10**12))
        for line in lines:
            self.say(line)

    @property
    def session(self):
        return next(reversed(self.sessions.values()), None)

    @property
    def fields(self):
        return self.session.progress.fields

    @property
    def said(self):
        return [message for message in self.messages if message.author == "bot"]

    def written(self, text):
        return next(message for message in self.messages if message.text == text)

    def inbound(self, text="", *, ago=0, quoting=None, **facts):
        quote = quoting and Quote(message=quoting.id)
        sent_at = self.now - timedelta(seconds=ago)
        key = next(self._ids)[::-1]
        return Inbound(key=key, sender=SENDER, text=text, sent_at=sent_at, quote=quote, **facts)

    def say(self, text="", *, after=15, **facts):
        """The bot's reply, or None."""
        self.now += timedelta(seconds=after)
        return self.turn(self.inbound(text, **facts))

    def edit(self, old, new):
        return self.say(new, kind="edit", original=self.written(old).key)

    def delete(self, old):
        return self.say(kind="revoke", original=self.written(old).key)

    def turn(self, *batch):
        turn = Turn(conversation=CONVERSATION, batch=batch, at=self.now, session=self.session)
        by_id = {message.id: message for message in self.messages}
        quoted = {each.key: by_id[each.quote.message] for each in batch if each.quote and each.quote.message}
        plan = TurnPlan()
        if turn.said or turn.amendments:
            plan = respond(self.playbook, turn, None, Evidence(classifier_of(self.playbook), quoted=quoted))
        return self._commit(take_turn(turn, plan, self._ids.__next__)).answer.reply

    def wait_for_the_deadline(self):
        deadline = next_deadline(self.playbook, self.session, None)
        self.now = max(self.now, deadline.at)
        change = Change(conversation=CONVERSATION, at=self.now)
        meet_deadline(change, Stored(session=self.session, deadline=deadline), self._ids.__next__)
        self._commit(change)
        return deadline.kind

    def _commit(self, change):
        self.change = change = Change.model_validate_json(change.model_dump_json())
        for revision in change.revisions:
            revision.session.version += 1
            self.sessions[revision.session.id] = revision.session
        self.messages += change.messages
        return change
