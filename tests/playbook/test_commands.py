import json
import re
from pathlib import Path

import pytest

from domain.errors import Conflict, Invalid
from domain.playbook.model import Playbook
from starters.cli.playbook.check import check
from starters.cli.playbook.init import init
from starters.cli.playbook.schema import schema
from starters.settings import DEMO_PLAYBOOKS

MANUAL = (Path(__file__).parents[2] / "docs" / "playbooks.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"```(?:yaml|markdown)\n(?:#|<!--) (\S+).*\n([^`]*)```", MANUAL))


def test_the_demos_pass_their_scripts(capsys):
    check(DEMO_PLAYBOOKS)
    assert "Conversations passed: 11" in capsys.readouterr().out


@pytest.mark.parametrize("language", ["pt-BR", "en"])
def test_a_new_folder_passes_its_check_and_points_editors_at_its_schemas(tmp_path, capsys, language):
    folder = tmp_path / "my" / "bot"
    init(folder, language=language)
    check(folder)
    assert "Conversations passed: 4" in capsys.readouterr().out
    named = [path.read_text().splitlines()[0].split("$schema=")[1] for path in folder.glob("*.yaml")]
    assert {json.loads((folder / name).read_text())["title"] for name in named} == {"Playbook", "Script"}


def test_init_overwrites_nothing(write):
    folder = write({"faq.md": "mine"})
    with pytest.raises(Conflict, match=r"faq\.md"):
        init(folder)
    assert [path.read_text() for path in folder.iterdir()] == ["mine"]


def test_the_schema_describes_every_key_and_phrase(capsys):
    schema()
    described = json.loads(capsys.readouterr().out)
    assert (described["required"], described["additionalProperties"]) == (["id"], False)
    for model in (described, *described["$defs"].values()):
        assert all("description" in key for key in model.get("properties", {}).values())
    assert "{time}" in described["properties"]["phrases"]["properties"]["opens_today"]["description"]


def test_the_manual_names_every_key_and_its_examples_run(write, capsys):
    assert [key for key in Playbook.model_fields if f"`{key}`" not in MANUAL] == []
    check(write(EXAMPLES))
    out = capsys.readouterr().out
    assert "Conversations passed: 2" in out
    assert "CONFIRM         →  · DATA_COLLECT  ✓ HANDOFF_PENDING  · CLOSED" in out


@pytest.mark.parametrize(
    ("right", "wrong", "report"),
    [
        ("fatias: 30", "fatias: 31", ":7: turn 3: fields.fatias: expected 31, got 30"),
        ("fatias: 30", "fatias: null", ":7: turn 3: fields.fatias: expected null, got 30"),
        ("cep: 04538133", "cep: 4538133", ":10: turn 6: fields.cep: expected 4538133, got 04538133"),
        ("asking: fatias", "asking: null", ":5: turn 1: asking: expected null, got fatias"),
        ("[zona sul,", "[zona norte,", ":6: turn 2: reply: expected it to hold 'zona norte'"),
        ("{user: morango}", "{user: morango, reply: null}", ":8: turn 4: reply: expected none"),
        ("operator: takeover", "operator: close", ":12: turn 8: Only the owner"),
    ],
)
def test_a_wrong_turn_is_shown_with_its_line_and_the_transcript(write, capsys, right, wrong, report):
    folder = write(EXAMPLES | {"padaria.test.yaml": EXAMPLES["padaria.test.yaml"].replace(right, wrong)})
    with pytest.raises(Invalid, match="1 of 2 conversations"):
        check(folder)
    out = capsys.readouterr().out
    assert f"padaria.test.yaml{report}" in out
    assert "user: quero encomendar um bolo" in out


@pytest.mark.parametrize(
    ("playbook", "turn", "cause"),
    [
        ("lojaa", "{user: oi}", ":1: unknown playbook 'lojaa'; did you mean 'loja'?"),
        ("loja", "{user: oi, stat: TRIAGE}", ":5: unknown key 'stat'; did you mean 'state'?"),
        ("loja", "{user: oi, state: triage}", ":5: unknown state 'triage'; did you mean 'TRIAGE'?"),
        ("loja", "{state: TRIAGE}", ":5: a turn needs either"),
    ],
)
def test_a_broken_script_is_reported_like_a_broken_playbook(write, playbook, turn, cause):
    script = f"playbook: {playbook}\nconversations:\n- name: x\n  turns:\n  - {turn}"
    with pytest.raises(Invalid) as raised:
        check(write({"loja.yaml": "id: loja", "loja.test.yaml": script}))
    [problem] = raised.value.detail.splitlines()
    assert cause in problem


def test_examples_that_collide_are_warned_of(write, capsys):
    topics = "[{id: a, examples: [cancelar o meu plano]}, {id: b, examples: [quero cancelar meu plano]}]"
    check(write({"a.yaml": f"id: a\ntopics: {topics}"}))
    assert "Warning: the examples of topic 'a' and topic 'b' collide" in capsys.readouterr().out


def test_braces_that_are_printed_as_they_are_load_with_a_warning(write, capsys):
    check(write({"a.yaml": "id: a\ntopics: [{id: t, questions: [{id: x, ask: 'Como {modelo}?'}]}]"}))
    assert "Warning: 'x' prints {modelo} as it is" in capsys.readouterr().out


def test_a_folder_with_no_playbook_does_not_pass(tmp_path):
    with pytest.raises(Invalid, match="holds no playbook"):
        check(tmp_path)
