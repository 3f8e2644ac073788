import asyncio
import re

import pytest

from tests.console.office import Visitor, new_operator, path_of
from tests.conversation.shop import Customer
from tests.harness.stack import PASSWORD, PROSA

ADMIN_PAGES = [
    f"/admin/{page}"
    for page in ("operators", "users", "contexts", "knowledge", "outreach", "tokens", "deliveries", "alerts")
]


async def csrf_of(visitor):
    return {"X-CSRF-Token": re.search(r'data-csrf="([^"]+)"', await visitor.page())[1]}


async def test_no_page_opens_without_a_sign_in(office):
    for path in ["", "/overview", "/account", "/sessions/x", *ADMIN_PAGES]:
        response = await office.anonymous.get(f"/console{path}")
        assert response.status_code == 303
        assert response.headers["location"].startswith("/console/sign-in?next=%2Fconsole")
    assert (await office.anonymous.get("/console/live")).status_code == 401
    assert (await office.anonymous.get("/console/link/made-up")).status_code == 401


async def test_a_sign_in_leads_only_into_the_console_and_scripts_cannot_read_its_cookie(office):
    response = await Visitor(office).try_password(" Bruno ", next="//elsewhere.example")
    assert response.headers["location"] == "/console"
    cookie = next(line for line in response.headers.get_list("set-cookie") if "prosa_sign_in" in line)
    assert "HttpOnly" in cookie
    assert "SameSite=lax" in cookie
    assert not any(PASSWORD.encode() in file.read_bytes() for file in office.folder.glob("prosa.db*"))


async def test_guesses_run_out_without_locking_out_a_browser_that_signed_in_before(office):
    name, _ = await new_operator(office)
    known, stranger = await Visitor.signed_in(office, name), Visitor(office)
    statuses = []
    # The count starts again every quarter of an hour, which may fall within this test.
    while 429 not in statuses and len(statuses) <= 20:
        statuses.append((await stranger.try_password(name, "a wrong guess")).status_code)
    assert (set(statuses[:10]), statuses[-1]) == ({401}, 429)
    assert "Too many attempts" in (await stranger.try_password(name)).text
    assert (await known.try_password(name)).status_code == 303


async def test_a_cookie_alone_changes_nothing(office, ana):
    form = {"name": "ana", "password": PASSWORD}
    assert (await office.client().post("/console/sign-in", data=form)).status_code == 403
    customer = await Customer.at("HANDOFF_PENDING", office)
    for headers in ({}, await csrf_of(await Visitor.signed_in(office, "bruno"))):
        assert (await ana.http.post(f"{customer.url}/takeover", headers=headers)).json()["code"] == "csrf"
    taken = await ana.http.post(f"{customer.url}/takeover", headers=await csrf_of(ana))
    assert taken.json()["owner"] == "ana"


@pytest.mark.parametrize("how", ["sign-out", "own password", "revoke", "remove"])
async def test_a_sign_in_ends_at_once_and_its_stream_with_it(office, how):
    name, own = await new_operator(office)
    visitor = await Visitor.signed_in(office, name)
    secret, account = visitor.http.cookies["prosa_sign_in"], f"/api/admin/operators/{name}"
    async with visitor.http.stream("GET", "/console/live") as stream:
        lines = stream.aiter_lines()
        assert await anext(lines) == "data: *"
        if how == "sign-out":
            ended = await visitor.http.post("/console/sign-out", headers=await csrf_of(visitor))
        elif how == "own password":
            ended = await own.post("/api/me/password", json={"current": PASSWORD, "new": "another password"})
        else:
            ended = await (
                office.api.delete(account) if how == "remove" else office.api.post(f"{account}/revoke")
            )
        assert ended.status_code == 204
        async with asyncio.timeout(30):
            [line async for line in lines]
    copied = await office.anonymous.get("/console", headers={"Cookie": f"prosa_sign_in={secret}"})
    assert copied.status_code == 303


async def test_an_operator_sees_only_their_contexts_and_no_admin_page(office):
    name, _ = await new_operator(office, contexts=["paciente"])
    visitor = await Visitor.signed_in(office, name)
    async with visitor.http.stream("GET", "/console/live") as stream:
        lines = stream.aiter_lines()
        await anext(lines)
        hidden = await Customer.at("HANDOFF_PENDING", office, name="Zuleica Oculta", wpp_lid=f"{name}@lid")
        shown = await Customer.at("HANDOFF_PENDING", office, "paciente")
        async for line in lines:
            assert hidden.answer["session_id"] not in line
            if shown.answer["session_id"] in line:
                break
    for query in ({}, {"q": "zuleica"}, {"id_context": "loja"}):
        assert "Oculta" not in await visitor.page(**query)
    for path in (f"/sessions/{hidden.answer['session_id']}", "/overview?id_context=loja"):
        assert (await visitor.http.get(f"/console{path}")).status_code == 404
    assert (await visitor.http.get("/api/leads.csv?id_context=loja")).status_code == 404
    for path in ADMIN_PAGES:
        refused = await visitor.http.get(f"/console{path}")
        assert (refused.status_code, "for admins only" in refused.text) == (403, True)


async def test_an_admin_cannot_lock_themselves_out_nor_strand_a_customer(office, ana):
    name, own = await new_operator(office, password=None)
    customer = await Customer.at("HANDOFF_PENDING", office)
    await own.post(f"{customer.url}/takeover")
    await office.ana.delete(f"/api/admin/operators/{name}")
    await customer.until(close_reason="returned")
    assert f"Returned to the queue, since {name} lost access" in await ana.page(
        path_of(customer).removeprefix("/console")
    )
    demoted = await office.ana.patch("/api/admin/operators/ana", json={"role": "operator"})
    assert demoted.json()["code"] == "own_account"


async def test_the_command_line_adds_an_operator_who_can_sign_in(office):
    command = [*PROSA, "operator", "add", "carla", "--context", "loja"]
    process = await asyncio.create_subprocess_exec(
        *command, cwd=office.folder, env=office.env, stdin=asyncio.subprocess.PIPE
    )
    await process.communicate(f"{PASSWORD}\r\n".encode())
    assert process.returncode == 0
    assert await (await Visitor.signed_in(office, "carla")).is_in()
