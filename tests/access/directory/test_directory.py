import asyncio
import sqlite3

import pytest

from tests.harness.command import prosa
from tests.harness.pairing import Person, new_lid
from tests.harness.stack import new_phone, running_stack
from tests.harness.waiting import eventually

PLAYBOOKS = {
    "loja.yaml": "{id: loja, name: Loja, access: public}",
    "compras.yaml": "{id: compras, access: listed}",
    "frota.yaml": "{id: frota, access: listed}",
}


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
        "POST /api/admin/users",
        "PATCH /api/admin/users/a@b.co",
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


async def test_an_import_unpairs_nobody_by_an_empty_cell_and_shuts_out_every_leaver(stack, tmp_path):
    stays, heir, *leavers = people = [Person(stack) for _ in range(7)]
    await asyncio.gather(*(person.put(contexts=["compras"]) for person in people))
    await stays.pair("compras", wpp_lid=(lid := new_lid()))
    cells = ["-", "ramal 12", "5,51196E+12", stays.phone, leavers[4].phone]
    rows = ["E-mail;Nome;Celular;Situação;Contextos", f"{stays.email};;;;"]
    rows += [f"{leaver.email};;{cell};Demitido;" for leaver, cell in zip(leavers, cells, strict=True)]
    rows += [f"{heir.email};;{leavers[4].phone};Ativo;"]
    (tmp_path / "users.csv").write_text("\n".join(rows))

    done = await prosa(stack, "users", "import", tmp_path / "users.csv")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (
        0,
        "0 created, 6 updated, 1 unchanged, 0 refused.",
    )
    assert "Row 4: 'ramal 12' is not a phone" in done.stdout
    assert [(await leaver.listed())["active"] for leaver in leavers] == [False] * 5
    kept = await stays.listed()
    assert (kept["name"], kept["phone"], kept["lid"]) == ("Joana Prado", stays.phone, lid)
    assert (await heir.listed())["phone"] == leavers[4].phone


async def test_an_import_stores_no_garbled_name(stack, tmp_path):
    joao = Person(stack)
    await joao.put(name="João")
    (tmp_path / "users.csv").write_bytes(f"Nome;E-mail\r\nJoão;{joao.email}\r\n".encode("cp850"))
    done = await prosa(stack, "users", "import", tmp_path / "users.csv")
    assert (done.returncode, (await joao.listed())["name"]) == (1, "João")
    assert "Row 2: Its accents are garbled" in done.stdout


async def test_an_imported_row_with_an_unknown_key_is_refused_but_a_payload_may_hold_any(stack):
    payload = {"sector": "TI", "contexts": [{"id": "rh", "colour": "red"}]}
    users = [{"email": Person(stack).email} | it for it in ({"is_active": False}, {"payload": payload})]
    first, second = (await stack.api.post("/import_users", json={"users": users})).json()["items"]
    assert ("is_active" in first["detail"], second["status"]) == (True, "created")


async def test_taking_a_context_away_closes_the_session_in_it_and_no_other(stack):
    joana, lid = Person(stack), new_lid()
    await joana.put(contexts=["compras", "frota"])
    await joana.pair("compras", wpp_lid=lid)
    kept = (await stack.say("frota", "Oi", wpp_lid=lid))["session_id"]
    lost = [
        (await stack.say("compras", "Oi", **it))["session_id"]
        for it in ({"wpp_lid": lid}, {"email": joana.email})
    ]
    (await stack.ana.post(f"/api/sessions/{lost[0]}/takeover")).raise_for_status()

    await joana.put(contexts=["frota"])

    async def closed():
        return [(await stack.session(id))["close_reason"] for id in lost] == ["access_revoked"] * 2

    await eventually(closed)
    assert (await stack.session(kept))["closed_at"] is None


async def test_adding_an_address_that_exists_is_refused_and_of_racers_one_wins(stack):
    joana = Person(stack)
    posts = (stack.ana.post("/api/admin/users", json={"email": joana.email, "name": it}) for it in "ABC")
    statuses = [response.status_code for response in await asyncio.gather(*posts)]
    assert sorted(statuses) == [201, 409, 409]
    assert (await joana.listed())["name"] == "ABC"[statuses.index(201)]


async def test_an_edit_changes_only_what_it_names_or_conflicts_and_revives_nobody(stack):
    joana = Person(stack)
    await joana.put(contexts=["frota"])
    path = f"/api/admin/users/{joana.email}"
    await joana.put(active=False, contexts=["compras"])

    assert (await stack.ana.patch(path, json={"name": "Jo", "was": {"name": "Joana Prado"}})).is_success
    stale = await stack.ana.patch(path, json={"contexts": ["frota", "rh"], "was": {"contexts": ["frota"]}})
    assert (stale.status_code, stale.json()["fields"]) == (409, ["contexts"])
    hers = await joana.listed()
    assert (hers["name"], hers["active"], hers["payload"]) == ("Jo", False, {"contexts": [{"id": "compras"}]})

    (await stack.api.delete(f"/delete_user/{joana.email}")).raise_for_status()
    assert (await stack.ana.patch(path, json={"name": "Joana"})).status_code == 404
