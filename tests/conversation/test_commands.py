import pytest

from tests.conversation.shop import Customer
from tests.harness.waiting import eventually


def refusal(response):
    assert response.headers["content-type"] == "application/problem+json"
    return response.status_code, response.json()["code"]


async def test_only_the_owner_replies_transfers_or_closes(any_shop):
    customer = await Customer.at("HANDOFF_PENDING", any_shop)
    await any_shop.bruno.post(f"{customer.url}/takeover")
    for route, body in [("messages", {"text": "oi"}), ("transfer", {"to": "ana"}), ("close", {})]:
        assert refusal(await any_shop.ana.post(f"{customer.url}/{route}", json=body)) == (403, "not_owner")

    unknown = await any_shop.bruno.post(f"{customer.url}/transfer", json={"to": "nobody"})
    assert refusal(unknown) == (422, "unknown_operator")
    moved = (await any_shop.bruno.post(f"{customer.url}/transfer", json={"to": "ana"})).json()
    assert (moved["state"], moved["owner"], moved["transitions"][-1]["from"]) == (
        "HUMAN",
        "ana",
        "HANDOFF_PENDING",
    )
    assert refusal(await any_shop.bruno.post(f"{customer.url}/close")) == (403, "not_owner")
    assert (await any_shop.ana.post(f"{customer.url}/close")).status_code == 200
    assert refusal(await any_shop.bruno.post(f"{customer.url}/takeover")) == (409, "session_closed")
    trail = (await any_shop.api.get(f"{customer.url}/audit")).json()["items"]
    assert [(entry["operator"], entry["action"]) for entry in trail] == [
        ("bruno", "takeover"),
        ("bruno", "transfer"),
        ("ana", "close"),
    ]


async def test_stepping_into_a_bot_session_walks_through_the_queue_and_mails_nobody(shop):
    customer = await Customer.at("QUALIFYING", shop)
    session = (await shop.ana.post(f"{customer.url}/takeover")).json()
    assert [edge["to"] for edge in session["transitions"][-2:]] == ["HANDOFF_PENDING", "HUMAN"]
    assert (session["handoff_reason"], session["notifications"]) == ("operator", 0)
    assert (await customer.say("40"))["reply"] is None


async def test_a_force_close_is_for_admins_audited_and_not_an_edge(any_shop):
    customer = await Customer.at("HANDOFF_PENDING", any_shop)
    url = customer.url.replace("/api/", "/api/admin/") + "/force_close"
    assert refusal(await any_shop.bruno.post(url)) == (403, "admins_only")
    session = (await any_shop.api.post(url, json={"reason": "spam"})).json()
    assert (session["state"], session["close_reason"]) == ("CLOSED", "force_closed")
    assert session["transitions"][-1]["to"] == "HANDOFF_PENDING"
    [entry] = (await any_shop.api.get(f"{customer.url}/audit")).json()["items"]
    assert (entry["operator"], entry["action"], entry["detail"]) == ("api", "force_close", "spam")
    assert (await customer.say("oi"))["session_id"] != session["id"]


async def test_a_command_on_an_earlier_session_leaves_the_open_one_alone(any_shop):
    customer = await Customer.at("TRIAGE", any_shop)
    await customer.say("tchau")
    earlier = customer.url
    current = (await customer.say("o wifi vive caindo"))["session_id"]
    assert (await any_shop.api.patch(f"{earlier}/crm_ids", json={"deal": "7"})).json()["crm_ids"] == {
        "deal": "7"
    }
    assert (await customer.say("40"))["session_id"] == current
    assert (await customer.session())["crm_ids"] == {}


async def test_sessions_are_listed_by_state_oldest_first_a_page_at_a_time(any_shop):
    ids = [(await Customer.at("QUALIFYING", any_shop)).answer["session_id"] for _ in range(3)]

    async def listed():
        found, params = [], {"state": "QUALIFYING", "limit": 2}
        while True:
            page = (await any_shop.bruno.get("/api/sessions", params=params)).json()
            found += [session["id"] for session in page["items"]]
            if not page["next"]:
                return found[-3:] == ids
            params["cursor"] = page["next"]

    await eventually(listed)


async def test_an_operator_sees_only_the_contexts_given_to_them(shop):
    outsider = await shop.add_operator("outsider", contexts=["impaciente"], password=None)
    customer = await Customer.at("HANDOFF_PENDING", shop)
    assert refusal(await outsider.get(customer.url)) == (404, "unknown_session")
    assert refusal(await outsider.post(f"{customer.url}/takeover")) == (404, "unknown_session")
    assert "loja" not in {s["id_context"] for s in (await outsider.get("/api/sessions")).json()["items"]}


async def test_each_token_opens_only_its_own_routes(shop):
    customer = await Customer.at("HANDOFF_PENDING", shop)
    talker, talk = (
        shop.client(shop.env["PROSA_TALK_TOKEN"]),
        {"id_context": "loja", "message": "oi", **customer.sender},
    )
    assert (await talker.post("/block_streaming", json=talk)).status_code == 200
    assert refusal(await talker.get(customer.url)) == (403, "wrong_token")
    assert refusal(await shop.bruno.post("/block_streaming", json=talk)) == (403, "wrong_token")
    assert refusal(await shop.api.post(f"{customer.url}/takeover")) == (403, "wrong_token")
    for stranger in (shop.anonymous, shop.client("ana~guess")):
        assert refusal(await stranger.get(customer.url)) == (401, "unauthenticated")
        assert refusal(await stranger.post("/block_streaming", json=talk)) == (401, "unauthenticated")


TALK = {"id_context": "loja", "message": "oi", "phone": "+5511955550101"}


@pytest.mark.parametrize(
    ("request_", "status", "cause"),
    [
        ({"json": TALK | {"phone": ""}}, 422, "wpp_lid, phone and email"),
        ({"json": TALK | {"phone": "abc"}}, 422, "not a phone"),
        ({"json": TALK | {"message": " "}}, 422, "empty"),
        ({"json": TALK | {"message": "a" * 20_000}}, 422, "16384"),
        ({"json": TALK | {"id_context": "nada"}}, 404, "nada"),
        ({"content": '{"id_context": "loja", "message": "\\ud800", "wpp_lid": "\\ud800"}'}, 422, "unicode"),
        ({"content": "{"}, 422, "not JSON"),
        ({"content": "[" * 100_000}, 422, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_request_is_told_its_cause(shop, request_, status, cause):
    response = await shop.api.post(
        "/block_streaming", headers={"content-type": "application/json"}, **request_
    )
    assert refusal(response)[0] == status
    assert cause in response.json()["detail"]


async def test_a_body_over_the_limit_is_refused(shop):
    response = await shop.api.post("/add_user_getter", content=" " * 1_100_000)
    assert (refusal(response)[0], "1 MB" in response.json()["detail"]) == (413, True)
