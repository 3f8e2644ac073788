import asyncio

import pytest
from structlog.testing import capture_logs

from activities.adapters.playbook.folder import Playbooks
from domain.errors import Invalid
from domain.messages import Channel


def problems(folder):
    with pytest.raises(Invalid) as raised:
        Playbooks(folder)
    return raised.value.detail.replace(f"{folder}/", "").splitlines()


def test_an_id_alone_is_a_private_assistant_with_handoff(write):
    playbook = Playbooks(write({"a.yaml": "id: a\nhandoff:\ntopics:"})).get("a")
    assert (playbook.name, playbook.access, playbook.is_private) == ("a", "listed", True)
    assert playbook.handoff.notify == playbook.topics == ()


@pytest.mark.parametrize(("value", "is_on"), [("false", False), ("False", False), ("true", True)])
def test_handoff_can_be_switched(write, value, is_on):
    assert bool(Playbooks(write({"a.yaml": f"id: a\nhandoff: {value}"})).get("a").handoff) is is_on


def test_unquoted_values_stay_as_typed(write):
    text = """
        id: 007
        channels: {meta: 0900000000000001}
        timers: {burst: 0.5}
        collect: [{id: x, ask: Qual, type: choice, options: [No, 010, 1.50, true], required: false}]
    """
    playbooks = Playbooks(write({"a.yml": text}))
    playbook = playbooks.for_account(Channel.META, "0900000000000001")
    assert playbook.id == "007"
    assert playbook.collect[0].options == ("No", "010", "1.50", "true")
    assert (playbook.timers.burst, playbook.collect[0].required) == (0.5, False)
    assert playbooks.for_account(Channel.EVOLUTION, "0900000000000001") is None


def test_files_from_windows_or_a_web_page_read_like_clean_ones(tmp_path):
    (tmp_path / "A.YAML").write_bytes("id:\xa0a\r\nname: Pão\r\nknowledge: f.md\r\n".encode("utf-8-sig"))
    (tmp_path / "f.md").write_bytes("# Ação\r\nSim.\r\n".encode("utf-8-sig"))
    playbooks = Playbooks(tmp_path)
    assert (playbooks.get("a").name, playbooks.documents("a")[0].title) == ("Pão", "Ação")


def test_another_encoding_is_refused_at_its_line(tmp_path):
    (tmp_path / "a.yaml").write_bytes("id: a\nname: Pão".encode("cp1252"))
    assert problems(tmp_path) == ["a.yaml:2: this is not UTF-8 text; save the file as UTF-8"]


def test_scripts_and_hidden_files_are_not_playbooks(write):
    folder = write({"a.yaml": "id: a", "a.test.yaml": "playbook: a", ".#a.yaml": "]"})
    assert [playbook.id for playbook in Playbooks(folder).all()] == ["a"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("acess: public", 2, "unknown key 'acess'; did you mean 'access'?"),
        ("topics:\n- id: t\n  exemples: [x]", 4, "did you mean 'examples'?"),
        ("handoff:\n  notfy: a@b.c", 3, "did you mean 'notify'?"),
        ("access: publico", 2, "did you mean 'public'?"),
        ("collect:\n- id: x", 3, "'ask' is missing"),
        ("collect:\n- {id: x, ask: Oi, tudo bem}", 3, "put quotes around text with a comma"),
        ("collect:\n- id: x\n  ask: Q\n  type: choice", 5, "at least two options"),
        ("collect:\n- {id: x, ask: Q}\n- {id: x, ask: R}", 4, "'x' is used twice"),
        (
            "topics: [{id: t, questions: [{id: x, ask: Q}]}]\ncollect:\n- {id: x, ask: Q}",
            4,
            "'x' is used twice",
        ),
        ("topics:\n- id: t\n- id: t", 4, "'t' is used twice"),
        ("topics:\n- id: ../t", 3, "is not an id"),
        ("name: a\nname: b", 3, "given twice"),
        ("name: Loja: Centro", 2, "put quotes around text"),
        ("name: {nome}, oi", 2, "not valid YAML"),
        ("timers:\n\tidle: 1", 3, "not tabs"),
        ("timers:\n  idle: 0", 3, "greater than 0"),
        ("timers:\n  idle: nan", 3, "idle"),
        ("handoff: {notify: 'a@b.c; d@e.f'}", 2, "is not one e-mail address"),
        ("timezone: Brasilia", 2, "not an IANA time zone"),
        ("hours:\n  weekdays: 09:00-18:00", 3, "not a day"),
        ("hours:\n  sat: 9h-18h", 3, "not a shift"),
        ("holidays:\n- 12-25\n- 25/12", 4, "not a date"),
        ("phrases:\n  opens_tomorow: Até", 3, "did you mean 'opens_tomorrow'?"),
        ("phrases:\n  opens_today: Às {time.__class__}", 3, "unknown placeholder"),
        ("templates:\n- name: t\n  params: nome\n  text: Oi {nomee}", 5, "did you mean 'nome'?"),
        ("knowledge: [gone.md]", 2, "there is no file 'gone.md'"),
        ("knowledge: [../x.md]", 2, "outside the playbooks' folder"),
        ("knowledge: [a.yaml]", 2, "is not a .md"),
        ("name: " + "[" * 5000, 2, "levels deep"),
        ("name: &n [*n]", 2, "aliases are expanded"),
        ("#" * 300_000, 1, "larger than 256 KB"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_problem_is_reported_with_file_line_and_cause(write, text, line, cause):
    [problem] = problems(write({"a.yaml": f"id: a\n{text}"}))
    assert problem.startswith(f"a.yaml:{line}: ")
    assert cause in problem


def test_an_alias_bomb_is_refused(write):
    levels = [f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 9)}]" for n in range(9)]
    [problem] = problems(write({"a.yaml": "\n".join(["k0: &k0 x", *levels])}))
    assert "more than 50000 values" in problem


def test_a_link_cannot_bring_knowledge_from_outside(write):
    folder = write({"secret.md": "x"}) / "bot"
    folder.mkdir()
    (folder / "a.yaml").write_text("id: a\nknowledge: link.md")
    (folder / "link.md").symlink_to("../secret.md")
    assert problems(folder) == ["a.yaml:2: 'link.md' is outside the playbooks' folder"]


def test_every_problem_in_the_folder_is_reported_at_once(write):
    number = "channels: {evolution: loja}"
    files = {"a.yaml": f"id: a\n{number}", "b.yaml": f"id: b\n{number}", "c.yaml": "id: a", "d.yaml": ""}
    assert problems(write(files)) == [
        "b.yaml:2: 'loja' already leads to 'a'",
        "c.yaml:1: another playbook already has the id 'a'",
        "d.yaml:1: the file is empty",
    ]


async def test_a_save_is_picked_up_and_a_broken_one_keeps_the_last_good_set(write):
    playbooks = Playbooks(write({"a.yaml": "id: a\nknowledge: f.md", "f.md": "old"}))

    async def save_until(files, condition):
        """Saves again each time, since nothing says when the watcher has started."""
        async with asyncio.timeout(20):
            while not condition():
                write(files)
                await asyncio.sleep(0.3)

    watching = asyncio.create_task(playbooks.watch())
    try:
        await save_until({"f.md": "new"}, lambda: "new" in playbooks.documents("a")[0].content)
        with capture_logs() as logs:
            await save_until({"a.yaml": "id: a\nnmae: B"}, lambda: "did you mean 'name'?" in str(logs))
        assert "new" in playbooks.documents("a")[0].content
        await save_until({"a.yaml": "id: a\nname: B"}, lambda: playbooks.get("a").name == "B")
    finally:
        watching.cancel()
