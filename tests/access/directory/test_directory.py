import asyncio
import sqlite3

import pytest

from tests.harness.command import prosa
from tests.harness.pairing import Person
from tests.harness.stack import new_phone, running_stack

PLAYBOOKS = {"loja.yaml": "{id: loja, name: Loja, access: public}"}


@pytest.fixture(scope="module")
async def stack(tmp_path_factory, temporal_address, redis_url, mailpit):
    folder = tmp_path_factory.mktemp("directory")
    async with running_stack(folder, temporal_address, redis_url, mailpit, playbooks=PLAYBOOKS) as stack:
        yield stack


@pytest.fixture
def writes(stack):
    """A number that changes whenever anything is committed to the store."""
    db = sqlite3.connect(stack.folder / "prosa.db")
    yield lambda: db.execute("PRAGMA data_version").fetchone()[0]
    db.close()


async def everything(stack, path):
    items, cursor = [], {}
    while True:
        page = (await stack.api.get(path, params={"limit": 2, **cursor})).json()
        items += page["items"]
        if not page["next"]:
            return items
        cursor = {"cursor": page["next"]}


async def test_an_unchanged_profile_makes_no_write_however_it_is_spelled(stack, writes):
    joana = Person(stack, phone="(31) 98555-0101")
    assert await joana.put(payload={"a": 1.5, "contexts": [{"id": "rh", "name": "RH"}]}) == "created"
    before = writes()
    same = {"contexts": [{"name": "RH", "id": "rh"}], "a": 1.5}
    assert await joana.put(email=f" {joana.email.upper()}", phone="553185550101", payload=same) == "unchanged"
    assert writes() == before
    assert await joana.put(name="Joana P.") == "updated"
    assert writes() != before


async def test_a_field_left_out_is_kept_and_null_clears_it(stack):
    joana = Person(stack)
    await joana.put(active=False, payload={"sector": "TI"})
    await stack.api.post("/add_user_getter", json={"email": joana.email, "phone": None, "contexts": ["ti"]})
    assert await joana.listed() == {
        "email": joana.email,
        "name": "Joana Prado",
        "phone": None,
        "active": False,
        "payload": {"sector": "TI", "contexts": [{"id": "ti"}]},
        "lid": None,
        "channels": [],
    }


async def test_of_users_racing_for_one_phone_one_gets_it_until_they_give_it_up(stack):
    phone, people = new_phone(), [Person(stack) for _ in range(5)]
    posts = (
        stack.api.post("/add_user_getter", json={"email": each.email, "phone": phone}) for each in people
    )
    statuses = [response.status_code for response in await asyncio.gather(*posts)]
    assert sorted(statuses) == [200, 409, 409, 409, 409]
    await people[statuses.index(200)].put()
    assert await people[statuses.index(409)].put(phone=phone) == "created"


async def test_new_contexts_join_the_list_and_known_ones_stay(stack):
    await Person(stack).put(
        payload={"contexts": [{"id": "obras", "name": "Obras", "description": "Medições"}]}
    )
    await Person(stack).put(
        payload={"contexts": [{"id": "obras", "name": "X"}, {"id": "loja", "name": "X"}, {"id": 7}]}
    )
    listed = {each.pop("id"): each for each in await everything(stack, "/list_contexts")}
    assert listed["obras"] == {"name": "Obras", "description": "Medições"}
    assert (listed["loja"]["name"], listed["7"]["name"]) == ("Loja", "7")
    assert (await stack.say("obras", "Oi", phone=new_phone()))["asking"] == "@email"
    assert (await stack.say("loja", "Oi", phone=new_phone()))["session_id"]


async def test_everyone_is_listed_once_by_address(stack):
    people = [Person(stack) for _ in range(5)]
    await asyncio.gather(*(person.put() for person in people))
    emails = [user["email"] for user in await everything(stack, "/list_users")]
    assert emails == sorted(set(emails))
    assert {person.email for person in people} <= set(emails)


def nested(levels):
    return {"a": nested(levels - 1)} if levels else 1


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"email": "joana"}, "not an e-mail address"),
        ({"phone": "5555-0101"}, "area code"),
        ({"name": "x" * 257}, "256"),
        ({"payload": {"text": "x" * 70_000}}, "64 KB"),
        ({"payload": nested(21)}, "20 levels"),
        ({"payload": {"contexts": [{"id": "a/b"}]}}, "not an id"),
        ({"payload": {"contexts": "rh"}}, "contexts"),
    ],
)
async def test_a_bad_profile_is_refused_with_its_cause(stack, writes, fields, cause):
    before = writes()
    response = await stack.api.post("/add_user_getter", json={"email": Person(stack).email, **fields})
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert writes() == before


async def test_the_directory_is_closed_to_all_but_admins(stack):
    talker = stack.client(stack.env["PROSA_TALK_TOKEN"])
    for route in (
        "POST /add_user_getter",
        "POST /import_users",
        "GET /list_users",
        "GET /list_contexts",
        "POST /unpair_user/a@b.co",
    ):
        statuses = [
            (await each.request(*route.split())).status_code
            for each in (stack.anonymous, talker, stack.bruno)
        ]
        assert statuses == [401, 403, 403]


async def test_an_import_reports_bad_rows_and_keeps_the_good_ones(stack, tmp_path, writes):
    ana, bia, caio = Person(stack), Person(stack), Person(stack)
    await caio.put(payload={"sector": "TI"})
    rows = [
        "Quadro de pessoal",
        "Nome;E-mail;Celular;Salário",
        f"Ana Conceição;{ana.email};{caio.phone};1.000,00",
        "Sem endereço;;;",
        f"Bia;{bia.email};123;",
        f"Ana de novo;{ana.email.upper()};;",
        f"Caio;{caio.email};(11) 95555-0101;",
    ]
    file = tmp_path / "users.csv"
    file.write_bytes("\r\n".join(rows).encode("cp1252"))

    before = writes()
    assert "nothing written" in (await prosa(stack, "users", "import", file, "--dry-run")).stdout
    assert writes() == before

    done = await prosa(stack, "users", "import", file)
    assert done.returncode == 1
    assert done.stdout.splitlines()[1:] == [
        "Not read: Salário",
        "Row 4: email: the address is missing.",
        "Row 5: '123' is not a phone number with its area code.",
        f"Row 6: {ana.email} is already in row 3.",
        "1 created, 1 updated, 0 unchanged, 3 refused.",
    ]
    hers, his = await ana.listed(), await caio.listed()
    assert (hers["name"], hers["phone"]) == ("Ana Conceição", caio.phone)
    assert (his["phone"], his["payload"]) == ("+5511955550101", {"sector": "TI"})


async def test_unpairing_nobody_says_so(stack):
    done = await prosa(stack, "users", "unpair", "nobody@example.com")
    assert (done.returncode, done.stderr) == (1, "prosa: The directory has no user with this address.\n")
