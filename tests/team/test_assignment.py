import asyncio
from datetime import UTC, datetime

import pytest

from activities.adapters.store.team.workloads import Workloads
from activities.adapters.table.backends import open_table
from activities.services.team.availability import Availabilities
from domain.conversation.commands import Command
from domain.team.assignment import LEASE
from domain.team.operators import Operator
from tests.chaos.teams import RULES
from tests.console.office import Visitor
from tests.conversation.shop import Customer
from tests.harness.waiting import eventually
from tests.team.desk import assigning, audited, available, hire, mail_about, trail


async def waiting(stack, context):
    return await Customer.at("HANDOFF_PENDING", stack, context)


async def test_the_longest_wait_goes_to_whoever_has_least_as_soon_as_they_are_free(desk):
    jo, ju = await hire(desk, "jo"), await hire(desk, "ju")
    await available(await hire(desk, "stranger"))
    first, second, third, fourth = [await waiting(desk, "justa") for _ in range(4)]
    assert (await jo.get("/api/me/availability")).json()["available"] is False
    assert (await first.session())["state"] == "HANDOFF_PENDING"

    await available(jo, capacity=1)
    await first.until(owner="jo", state="HUMAN", team="mesa")
    assert await trail(desk, first.answer["session_id"]) == [("jo", "takeover", "assigned")]
    await available(ju, capacity=1)
    await second.until(owner="ju")
    [team] = [each for each in (await jo.get("/api/teams")).json()["items"] if each["id_context"] == "justa"]
    assert (team["waiting"], [each["open"] for each in team["members"]]) == (2, [1, 1])

    await ju.post(f"{second.url}/close")
    await third.until(owner="ju")
    await desk.ana.post(f"{fourth.url}/takeover")
    await ju.post(f"{third.url}/close")
    await asyncio.gather(available(jo, capacity=9), available(ju, capacity=9))
    await (await waiting(desk, "justa")).until(owner="ju")


async def test_an_unanswered_customer_moves_on_and_never_back_and_an_answered_one_stays(desk):
    lia, leo = await hire(desk, "lia"), await hire(desk, "leo")
    await available(lia)
    answered, ignored = await waiting(desk, "ligeira"), await waiting(desk, "ligeira")
    await answered.until(owner="lia")
    await lia.post(f"{answered.url}/messages", json={"text": "Olá"})
    await ignored.until(owner="lia")
    await available(leo)
    await ignored.until(owner="leo")
    id = ignored.answer["session_id"]
    await mail_about(desk, "leo@desk.example", id, "agora é com você")

    async def leo_was_reminded_twice():
        mails = await desk.mailbox.mails_to("leo@desk.example")
        return sum("sem resposta" in mail.subject and id in mail.text for mail in mails) > 1

    await eventually(leo_was_reminded_twice, every=0.2)
    assert await trail(desk, id) == [("lia", "takeover", "assigned"), ("system", "reassign", "leo")]
    assert (await answered.session())["owner"] == "lia"
    await leo.post(f"{ignored.url}/close")


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [("PATCH", "", {"contexts": ["loja"]}), ("POST", "/revoke", None), ("DELETE", "", None)],
    ids=["loses the context", "revoked", "removed"],
)
async def test_the_sessions_of_one_who_loses_access_return_to_the_queue(desk, method, path, body):
    sai = await hire(desk, "sai")
    await available(sai)
    customer = await Customer.at("CONFIRM", desk, "saida")
    await customer.say("sim")
    before = await customer.until(owner="sai")
    assert (await desk.api.request(method, f"/api/admin/operators/sai{path}", json=body)).is_success
    closed = await customer.session()
    assert (closed["state"], closed["close_reason"]) == ("CLOSED", "returned")
    queued = await desk.session(closed["next_session_id"])
    assert (queued["state"], queued["team"], queued["fields"]) == (
        "HANDOFF_PENDING",
        "mesa",
        before["fields"],
    )
    assert (await customer.say("alguém?"))["session_id"] == queued["id"]
    await desk.api.post(f"/api/admin/sessions/{queued['id']}/force_close")


async def test_of_assignments_decided_from_one_workload_only_one_commits(desk):
    await available(await hire(desk, "unica"))
    table = open_table(desk.env["PROSA_STORE_URL"])
    version = (await Workloads(table).get("unica")).version
    await table.close()
    command = Command(kind="assign", operator="system", to="unica", team="recepcao", workload_version=version)
    workflows = [await (await waiting(desk, "clinica")).workflow() for _ in range(4)]
    outcomes = await asyncio.gather(*(each.execute_update("operate", command) for each in workflows))
    assert [each["refusal"]["code"] for each in outcomes if each["refusal"]] == ["workload_changed"] * 3
    assert (await desk.api.get("/api/admin/parked")).json()["items"] == []


async def test_an_open_console_renews_a_lease_and_revives_none_that_has_lapsed(tmp_path):
    table, now, ana = open_table(f"sqlite://{tmp_path}/leases.db"), datetime.now(UTC), Operator(name="ana")
    await table.create()
    workloads = Workloads(table)
    availabilities = Availabilities(None, None, None, None, workloads)
    for until, holds in [(now + LEASE / 3, True), (now - LEASE, False)]:
        await workloads.change("ana", True, until=until)
        await availabilities.keep(ana)
        assert (await workloads.get("ana")).holds(now + LEASE / 2) is holds
    await table.close()


async def test_availability_lapses_only_if_it_was_set_in_the_console(desk):
    visitor, table = await Visitor.signed_in(desk, "bruno"), open_table(desk.env["PROSA_STORE_URL"])
    csrf = (await visitor.page()).split('data-csrf="')[1].split('"')[0]
    await visitor.http.put("/api/me/availability", json={"available": True}, headers={"X-CSRF-Token": csrf})
    leased = await Workloads(table).get("bruno")
    assert (leased.holds(datetime.now(UTC)), leased.holds(datetime.now(UTC) + LEASE)) == (True, False)
    await available(desk.bruno)
    assert (await Workloads(table).get("bruno")).until is None
    await table.close()
    for body in ({"capacity": 0}, {"capacity": True}, {"available": "talvez"}):
        assert (await desk.bruno.put("/api/me/availability", json=body)).status_code == 422


async def test_with_two_servers_racing_operators_and_a_crash_no_rule_of_assignment_breaks(start_stack):
    members = {"rui": 2, "rosa": 1}
    async with start_stack(playbooks=assigning("corrida", "rui, rosa"), store="dynamodb", servers=2) as stack:
        clients = {name: await hire(stack, name) for name in members} | {"ana": stack.ana}
        customers = [await waiting(stack, "corrida") for _ in range(9)]

        async def is_full():
            sessions = await audited(stack, "corrida")
            assert not list(RULES["Nobody waits while a member is free"](sessions, members))
            return [each for each in sessions if each["state"] == "HUMAN"]

        await asyncio.gather(
            *(available(clients[name], capacity) for name, capacity in members.items()),
            *(stack.ana.post(f"{each.url}/takeover") for each in customers[:2]),
        )
        owned = await eventually(is_full, every=0.2)
        await asyncio.gather(
            *(clients[each["owner"]].post(f"/api/sessions/{each['id']}/close") for each in owned)
        )
        stack.servers[1].kill()
        await stack.restart(stack.server)
        await eventually(is_full, timeout=60, every=0.2)

        sessions = await audited(stack, "corrida")
        assert {
            title: found for title, rule in RULES.items() if (found := list(rule(sessions, members)))
        } == {}
        assert list(RULES["Assignment keeps to members and their capacities"](sessions, members | {"rui": 1}))
