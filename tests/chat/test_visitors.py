import pytest
from limits import RateLimitItemPerMinute
from redis.asyncio import Redis

from activities.adapters.redis.throttle import Throttle
from starters.chat.pages import FOLDER
from starters.dev.process import HOST, free_port
from tests.console.catalogues import assert_all_is_translated
from tests.harness.pairing import Person, code_in, new_lid
from tests.harness.stack import new_phone


def texts(view):
    return [line["text"] for line in view["lines"]]


async def test_a_browser_cannot_say_who_it_is(stack, visit):
    visitor = await visit()
    for claim in ({"phone": new_phone()}, {"wpp_lid": new_lid()}, {"email": "a@example.com"}):
        assert (await visitor.post("oi", **claim)).status_code == 422
    contact = (await stack.session((await visitor.say("oi"))["session_id"]))["contact"]
    assert (contact["channel"], contact["phone"], contact["email"]) == ("chat", None, None)

    token = visitor.http.headers["Authorization"].removeprefix("Bearer ")
    signature = token.partition(".")[2]
    for wrong in (None, contact["channel_id"], f"{new_lid()}.{signature}", stack.env["PROSA_API_TOKEN"]):
        assert (await stack.client(wrong).get("/chat/loja/feed")).status_code == 401
    assert (await stack.client(token).get("/api/sessions")).status_code == 401


async def test_a_repeated_message_is_taken_once_and_others_see_none_of_it(visit):
    visitor = await visit()
    first, again = [await visitor.say("Redes", message_id="same") for _ in range(2)]
    view = await visitor.view()
    assert first == again
    assert (texts(view), view["choices"]) == (["Redes", first["reply"]], ["Urgente", "Sem pressa"])
    assert texts(await (await visit()).view()) == []


@pytest.mark.parametrize("text", ["", " \n", "x" * 4097], ids=["empty", "blank", "long"])
async def test_a_message_that_cannot_be_sent_names_the_cause(visit, text):
    refusal = await (await visit()).post(text)
    assert (refusal.status_code, refusal.json()["detail"][:5]) == (422, "text:")


async def test_a_note_causes_no_frame_and_a_file_opens_only_for_its_visitor(stack, visit):
    visitor = await visit()
    session = f"/api/sessions/{(await visitor.say('oi'))['session_id']}"
    (await stack.ana.post(f"{session}/takeover")).raise_for_status()
    async with visitor.feed() as views:
        before = await anext(views)
        note = (await stack.ana.post(f"{session}/notes", json={"text": "segredo"})).raise_for_status().json()
        files = {"file": ("proposta.html", b"<h1>oi</h1>")}
        (await stack.ana.post(f"{session}/files", files=files, data={"text": "Segue"})).raise_for_status()
        after = await anext(views)
    assert (after["status"], texts(after)) == ("human", [*texts(before), "Segue"])
    assert '"ana"' not in repr(after).replace("'", '"')

    path = f"/chat/loja/messages/{after['lines'][-1]['id']}/file"
    file = await visitor.http.get(path)
    assert (file.content, file.headers["content-type"]) == (b"<h1>oi</h1>", "application/octet-stream")
    stranger = await visit()
    await stranger.say("oi")
    assert (await stranger.http.get(path)).status_code == 404
    for other in (note["id"], "nonsense", "x." + "9" * 70):
        assert (await visitor.http.get(f"/chat/loja/messages/{other}/file")).status_code == 404


async def test_a_private_context_shows_only_its_name(stack, visit):
    visitor = await visit("interno")
    shown = [(await stack.anonymous.get(f"/chat/interno{path}")).text for path in ("", "/embed.js")]
    assert all("Ajuda interna" in text for text in shown)
    shown += [str(await visitor.say("oi")), str(await visitor.view())]
    assert "sigilos" not in "".join(shown)


async def test_a_visitor_who_loses_access_can_no_longer_read(stack, visit):
    person, visitor = Person(stack), await visit("interno")
    await person.put()
    await visitor.say("qual é o plano?")
    await visitor.say(person.email)
    assert (await visitor.view())["status"] == "code"
    await visitor.say(code_in(await person.next_mail()))
    assert texts(await visitor.view())[0] == "qual é o plano?"
    await person.put(active=False)
    assert texts(await visitor.view()) == []


async def test_a_visitor_may_write_only_so_fast(visit):
    visitor = await visit()
    answers = [await visitor.post("oi", message_id="same") for _ in range(11)]
    assert [answer.status_code for answer in answers] == [200] * 10 + [429]
    assert 0 < int(answers[-1].headers["Retry-After"]) <= 60
    assert (await (await visit()).post("oi")).status_code == 200


@pytest.mark.parametrize(
    ("same", "other"),
    [("198.51.100.{n}, 203.0.113.7, 10.0.0.2", "203.0.113.8"), ("2001:db8:0:1::{n}", "2001:db8:0:2::1")],
)
async def test_an_address_gets_only_so_many_visitors_whatever_it_tells_the_proxy(stack, same, other):
    async def status(address):
        headers = {"X-Forwarded-For": address}
        return (await stack.anonymous.post("/chat/loja/visitors", headers=headers)).status_code

    assert [await status(same.format(n=n)) for n in range(21)] == [201] * 20 + [429]
    assert await status(other) == 201


async def test_limits_hold_while_redis_is_down():
    async with Redis(host=HOST, port=free_port(), retry=None) as redis:
        throttle = Throttle(redis, "test")
        waits = [await throttle.wait_for(RateLimitItemPerMinute(2), "key") for _ in range(3)]
    assert [bool(wait) for wait in waits] == [False, False, True]


async def test_in_production_the_root_is_like_any_unknown_address(stack):
    root, unknown = await stack.anonymous.get("/"), await stack.anonymous.get("/nothing")
    assert (root.status_code, root.text) == (404, unknown.text)
    for path in ("/chat/nothing", "/chat/nothing/embed.js", "/chat/_/nothing.js", "/chat/_/%00"):
        assert (await stack.anonymous.get(path)).status_code == 404


async def test_a_missing_chat_is_a_page_in_the_browsers_language(stack):
    page = await stack.anonymous.get("/chat/nothing", headers={"Accept-Language": "pt-BR,pt;q=0.9"})
    assert "<h2>Não há conversa" in page.text


def test_every_word_of_the_page_is_translated():
    assert_all_is_translated(FOLDER)
