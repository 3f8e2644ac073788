"""A conversation in memory whose calls stay out until the test answers them."""

from datetime import datetime
from zoneinfo import ZoneInfo

from ruamel.yaml import YAML

from activities.adapters.topics.classifier import classifier_of
from domain.conversation.payloads import FinishedCall
from domain.knowledge.results import SearchResult
from domain.messages import Sender
from domain.playbook.model import Playbook
from domain.playbook.simulation import Played, Simulation

# A Monday.
NOW = datetime(2030, 1, 7, 10, tzinfo=ZoneInfo("America/Sao_Paulo"))
ANA, BRUNO = "52998224725", "11144477735"

CLINIC = """
id: clinica
access: public
systems: {agenda: {url: "http://127.0.0.1:9"}}
topics:
  - id: marcar
    title: Marcar consulta
    examples: [quero marcar uma consulta, "tem horário amanhã?"]
    team: recepcao
    questions:
      - {id: cpf, label: CPF, ask: "Qual é o seu CPF?", type: cpf}
      - {id: paciente, system: agenda, get: "/pacientes/{cpf}"}
      - {when: not paciente, say: "Não achei esse CPF.", retry: cpf}
      - {id: pagamento, ask: "Como paga, {paciente.nome}?", type: choice, options: [Convênio, Particular]}
      - {id: carteirinha, when: 'pagamento == "Convênio"', ask: "Mande a carteirinha.", type: file}
      - {id: dia, label: Dia, ask: "Para que dia?", type: date, min: today}
      - {id: livres, system: agenda, get: "/livres?dia={dia}"}
      - {when: not livres, say: "Esse dia está cheio.", retry: dia}
      - {id: hora, label: Horário, ask: "Qual horário?", type: choice, options_from: livres}
    on_confirm:
      - {id: consulta, system: agenda, post: /consultas, json: {cpf: "{cpf}", dia: "{dia}", hora: "{hora}"}}
      - {when: not consulta, say: "Esse horário acabou de ser ocupado.", retry: dia}
      - {remind: lembrete, at: "{dia} {hora}", before: 86400, template: lembrete, params: {dia: "{dia}"}}
      - {say: "Marcado! Protocolo {consulta.id}.", end: close}
  - id: lembrete
    title: Confirmar presença
    hidden: true
    questions:
      - {id: vem, ask: "Você vem em {dia}, {paciente.nome}?", type: boolean}
      - {when: vem, say: "Até amanhã!", end: close}
      - {end: handoff, team: financeiro}
"""
RESULTS = {"paciente": {"nome": "Ana"}, "livres": ["09:00", "14:00"], "consulta": {"id": 7}}
TO_SUMMARY = ("quero marcar uma consulta", ANA, "particular", "10/01", "14:00")


def playbook_of(text):
    return Playbook.model_validate(YAML(typ="safe", pure=True).load(text))


def one_topic(*steps, on_confirm=(), **keys):
    """Its topic is `t`, and its system `s`."""
    topic = {"id": "t", "examples": ["fazer um pedido"], "questions": steps, "on_confirm": on_confirm}
    return Playbook.model_validate(
        {"id": "p", "systems": {"s": {"url": "http://127.0.0.1:9"}}, "topics": [topic], **keys}
    )


class Desk(Simulation):
    """A call is answered at once from `results`. One whose step is in `slow` waits for `finish`."""

    def __init__(self, playbook, *texts, **results):
        playbook = playbook_of(playbook) if isinstance(playbook, str) else playbook
        sender = Sender(phone="+5511999990000", name="Ana")
        super().__init__(
            playbook, NOW, classifier_of(playbook), lambda _: SearchResult(), self._result, sender
        )
        self.results, self.slow, self.out, self.calls = RESULTS | results, set(), [], []
        for text in texts:
            self.say(text)

    @property
    def progress(self):
        return self.session.progress

    def edit(self, playbook):
        self._playbook = playbook_of(playbook)

    def say(self, text="", file=None):
        self.played = Played()
        super().say(text, file)
        return self.played.reply

    def open(self, topic="t", **given):
        self.played = Played()
        super().open(topic, given)
        return self.played.reply

    def finish(self, **changes):
        """The oldest call that is out ends."""
        self.played, job = Played(), self.out.pop(0)
        self._play(self._take(FinishedCall(job=job, result=self._result(job).model_copy(update=changes))))
        return self.played.reply

    def _keep(self, change):
        job = super()._keep(change)
        # As the store would keep it.
        self.session = self.session and type(self.session).model_validate_json(self.session.model_dump_json())
        self.calls += [job.call] if job else []
        if job and job.call.step in self.slow:
            self.out.append(job)
            return None
        return job

    def _result(self, job):
        if job.call.kind == "fault":
            return job.call.result(job.session_id, "failed")
        value = self.results.get(job.call.step)
        result = job.call.result(job.session_id, "refused" if value is None else "ok")
        return result.model_copy(update={"value": value})
