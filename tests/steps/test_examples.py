"""The examples, the demo's booking and the manual run as they are."""

import asyncio
import re
from contextlib import ExitStack
from pathlib import Path

import pytest

from activities.adapters.playbook.folder import Playbooks
from activities.adapters.steps import systems
from activities.adapters.steps.functions import Functions
from domain.errors import Invalid
from domain.messages import Media
from starters.cli.playbook.check import check
from starters.cli.playbook.init import init
from starters.dev.process import HOST, free_port
from starters.dev.systems import local_systems
from starters.settings import DEMO_PLAYBOOKS
from tests.steps.desk import ANA, Desk

MANUAL = (Path(__file__).parents[2] / "docs" / "steps.md").read_text(encoding="utf-8")
IN_THE_MANUAL = dict(re.findall(r"```yaml\n# (\S+)\n([^`]*)```", MANUAL))


class ConnectedDesk(Desk):
    """Its calls really go out."""

    def __init__(self, playbooks, id):
        self.folder, self.files = playbooks.folder, []
        super().__init__(playbooks.get(id))

    def talk(self, *texts):
        return [self.say(text) for text in texts][-1]

    def _result(self, job):
        call, key = job.call, f"{id(self)}-{job.key}"
        system, result = self._playbook.systems.get(call.target), call.result(job.session_id, "ok")
        if call.kind == "file":
            self.files.append(asyncio.run(systems.download(system, call.text, 10_000)))
            return result.model_copy(update={"file": Media(kind="document")})
        made = systems.request(system, call, key) if system else Functions().run(self.folder, call, key, 20)
        answered = asyncio.run(made)
        outcome = "refused" if answered.is_refusal else "ok"
        return result.model_copy(update={"value": answered.value, "outcome": outcome})


@pytest.fixture
def running(tmp_path, monkeypatch):
    """An example's playbooks, with its system started as `prosa dev` starts it."""
    for name in ("AGENDA_URL", "ERP_URL"):
        monkeypatch.setenv(name, f"http://{HOST}:{free_port()}")
    with ExitStack() as started:

        def run(example):
            init(tmp_path / example, example=example)
            playbooks = Playbooks(tmp_path / example)
            for system in local_systems(playbooks, tmp_path):
                started.enter_context(system)
            return playbooks

        yield run


@pytest.mark.parametrize("example", ["clinica", "provedor"])
def test_an_examples_scripts_pass_and_reach_every_step(tmp_path, capsys, example):
    init(tmp_path, example=example)
    check(tmp_path)
    assert not re.search("Warning|no script reached", capsys.readouterr().out)


def test_the_clinic_books_moves_and_cancels(running):
    playbooks = running("clinica")
    desk, rival = ConnectedDesk(playbooks, "clinica"), ConnectedDesk(playbooks, "clinica")
    for each in (desk, rival):
        each.talk("quero marcar uma consulta", ANA, "particular", "12/01/2030", "14:00")
    assert desk.say("sim").endswith("Protocolo 1001.")
    assert "ocupado" in rival.say("sim")
    assert "Remarcado" in desk.talk("preciso remarcar", ANA, "1", "19/01/2030", "09:00", "sim")
    assert desk.talk("preciso desmarcar", ANA, "1", "sim") == "Cancelei a consulta de 19/01 às 09:00."
    assert "não tem consulta" in desk.talk("preciso desmarcar", ANA)


def test_the_provider_sends_a_bill_and_opens_one_ticket(running):
    desk = ConnectedDesk(running("provedor"), "provedor")
    assert "BR.GOV.BCB.PIX" in desk.talk("preciso do boleto", ANA)
    [(name, mime_type, data)] = desk.files
    assert (name, mime_type, data[:4]) == ("fatura-42.pdf", "application/pdf", b"%PDF")
    ticket = ("minha internet caiu", ANA, "não", "tarde", "sim")
    assert "Abri o chamado 5001" in desk.talk(*ticket)
    assert "já tem um chamado" in desk.talk(*ticket)


def test_the_demo_books_a_visit_and_stops_offering_its_time(tmp_path, monkeypatch):
    monkeypatch.setenv("PROSA_STORE_URL", f"sqlite://{tmp_path}/prosa.db")
    desk = ConnectedDesk(Playbooks(DEMO_PLAYBOOKS), "visitas")
    assert "Protocolo 1001" in desk.talk("quero marcar uma visita", "10/01", "14:00", "Ana Lima", "sim")
    desk.talk("quero marcar uma visita", "10/01")
    assert desk.played.choices == ["09:00", "11:00", "16:00"]


def check_the_manual(folder, right="", wrong=""):
    for name, text in IN_THE_MANUAL.items():
        (folder / name).write_text(text.replace(right, wrong) if ".test" in name else text, encoding="utf-8")
    check(folder)


def test_the_manuals_script_passes_and_its_unreached_steps_are_listed(tmp_path, capsys):
    check_the_manual(tmp_path)
    unreached = re.findall(r"clinica\.yaml:\d+: .*", capsys.readouterr().out)
    assert len(unreached) == 3
    assert unreached[0] in MANUAL


@pytest.mark.parametrize(
    ("right", "wrong", "report"),
    [
        (
            "/52998224725]",
            "/1]",
            ":7: turn 2: calls: expected [GET /pacientes/1], got [paciente GET /pacientes/529",
        ),
        ('hora: "14:00"}', 'hora: "09:00"}', ":12: turn 5: calls: expected [POST /consultas"),
        ("paciente: {nome: Ana}, ", "", ":7: turn 2: 'paciente' was called: give it a result"),
        ("paciente: {", "pacient: {", ":4: unknown call 'pacient'; did you mean 'paciente'?"),
    ],
)
def test_a_wrong_call_is_shown_with_its_line(tmp_path, capsys, right, wrong, report):
    with pytest.raises(Invalid):
        check_the_manual(tmp_path, right, wrong)
    assert f"clinica.test.yaml{report}" in capsys.readouterr().out
