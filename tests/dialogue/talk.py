"""Playbooks of unrelated businesses, and a customer who talks to them."""

from datetime import UTC, datetime

from activities.adapters.topics.classifier import classifier_of
from domain.actions import Action, effect_of
from domain.dialogue.policy.decide import decide
from domain.dialogue.progress import Progress
from domain.dialogue.understanding.rules import Utterance, understand
from domain.knowledge.results import Found, SearchResult
from domain.playbook.model import Playbook
from domain.states import SessionState

# Late on Wednesday the 3rd in São Paulo, and already Thursday in UTC.
NOW = datetime(2027, 3, 4, 1, tzinfo=UTC)


def field(id, label, ask, type="text", **more):
    return {"id": id, "label": label, "ask": ask, "type": type, **more}


def topic(id, title, examples, *questions):
    return {"id": id, "title": title, "examples": examples, "questions": questions}


def edited(playbook, **changes):
    return Playbook.model_validate(playbook.model_dump(exclude_unset=True) | changes)


SOLAR = Playbook.model_validate(
    {
        "id": "solar",
        "name": "Sol Nascente",
        "topics": [
            topic(
                "paineis",
                "Instalação de painéis solares no telhado",
                ["quero gerar minha energia", "placa fotovoltaica", "baixar a conta de luz"],
                field("placas", "Placas", "Quantas placas?", "integer"),
                field(
                    "prazo", "Prazo", "Para quando?", "choice", options=["Urgente", "Este mês", "Sem pressa"]
                ),
            ),
            topic(
                "aquecedor",
                "Aquecedor de piscina",
                ["a água da piscina está gelada"],
                field("descricao", "Piscina", "Como é a piscina?"),
                field("coberta", "Cobertura", "A piscina tem cobertura?", "boolean"),
            ),
            topic("fatura", "Revisão de fatura", [], field("foto", "Fatura", "Manda a fatura?", "file")),
        ],
        "out_of_scope": ["vaga de emprego", "conserto de geladeira"],
        "collect": [
            field("nome", "Nome", "Qual é o seu nome?", "name"),
            field("email", "E-mail", "E o seu e-mail?", "email"),
            field("fone", "Telefone", "Qual é o telefone?", "phone", required=False),
        ],
    }
)
VET = Playbook.model_validate(
    {
        "id": "vet",
        "language": "en",
        "topics": [
            topic(
                "shots",
                "Vaccination",
                ["my puppy needs a booster"],
                field("pets", "Pets", "How many pets?", "integer"),
                field("day", "Day", "Which day suits you?", "date"),
            ),
            topic("grooming", "Grooming", ["a bath and a haircut"]),
        ],
        "out_of_scope": ["job application"],
        "collect": [field("name", "Name", "Your name?", "name"), field("email", "Email", "Email?", "email")],
    }
)
HANDBOOK = Playbook.model_validate({"id": "handbook", "handoff": False})

TO_NAME = ("placa fotovoltaica", "12", "Urgente")
TO_SUMMARY = (*TO_NAME, "Ana Lima", "ana@acme.com.br", "pular")


class Talk:
    """Applies each code through the table, which raises if it refuses one."""

    def __init__(self, playbook, *texts, known=None, now=NOW):
        self.now = now
        self.playbook, self.state, self.progress = playbook, SessionState.TRIAGE, Progress(known=known or {})
        for text in texts:
            self.say(text)

    def say(self, text="", found=None, **attached):
        if self.state is SessionState.CLOSED:
            self.state, self.progress = SessionState.TRIAGE, Progress(known=self.progress.fields)
        utterance = Utterance(text=text, **attached)
        self.heard = understand(
            self.playbook, self.state, self.progress, utterance, self.now, classifier_of(self.playbook)
        )
        return self.mean(self.heard, found)

    def mean(self, understanding, found=None):
        found = SearchResult(passages=[found]) if isinstance(found, Found) else found
        self.last = decide(self.playbook, self.state, self.progress, understanding, self.now, found)
        for action in self.last.actions:
            self.state = effect_of(self.state, action) or self.state
            if action is Action.NEW_SESSION:
                self.state = SessionState.TRIAGE
        self.progress = Progress.model_validate_json(self.last.progress.model_dump_json())
        return self.last
