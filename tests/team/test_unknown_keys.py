import re

import pytest


async def test_every_route_names_a_query_parameter_that_it_does_not_know(desk):
    id = (await desk.say("loja", "oi", phone="+5511955550177"))["session_id"]
    paths = (await desk.anonymous.get("/openapi.json")).json()["paths"]
    checked = 0
    for path, operations in paths.items():
        for method, operation in operations.items():
            if path.startswith(("/webhooks/", "/chat/", "/metrics")) or "Talking" in operation["tags"]:
                continue
            url = re.sub(r"\{\w+\}", "loja", path.replace("sessions/{id}", f"sessions/{id}"))
            response = await desk.ana.request(method, url, params={"limite": 1})
            assert (response.status_code, response.json()["keys"]) == (422, ["limite"]), (method, path)
            checked += 1
    assert checked > 30


@pytest.mark.parametrize(
    ("path", "body", "key"),
    [
        ("/api/admin/operators", {"name": "eva", "context": ["loja"]}, "context"),
        ("/add_user_getter", {"email": "eva@example.com", "is_active": False}, "is_active"),
        (
            "/receive_documents_db",
            {"id_context": "x", "tables": [{"name": "a", "cols": []}]},
            "tables.0.cols",
        ),
        ("/api/admin/operators/bruno/revoke", {"keep": True}, "keep"),
    ],
)
async def test_an_unknown_key_is_named_at_any_depth_and_only_to_one_who_may_call(desk, path, body, key):
    response = await desk.api.post(path, json=body)
    assert (response.status_code, response.json()["detail"]) == (422, f"{key}: unknown key")
    assert (await desk.anonymous.post(path, json=body)).status_code == 401


async def test_a_form_names_its_unknown_key(desk):
    id = (await desk.say("loja", "oi", phone="+5511955550178"))["session_id"]
    upload = {"files": {"file": ("a.txt", b"a")}, "data": {"caption": "x", "text": "y"}}
    assert (await desk.ana.post(f"/api/sessions/{id}/files", **upload)).json()["keys"] == ["caption"]


async def test_talking_routes_pages_and_a_users_payload_take_anything(desk):
    talk = {"id_context": "loja", "message": "oi", "phone": "+5511955550179", "pushName": "Eva"}
    assert (await desk.api.post("/block_streaming?source=n8n", json=talk)).status_code == 200
    assert (await desk.anonymous.get("/chat/loja?utm_source=instagram")).status_code == 200
    user = {"email": "livre@example.com", "payload": {"cargo": "TI", "contexts": [{"id": "ti", "x": 1}]}}
    assert (await desk.api.post("/add_user_getter", json=user)).status_code == 200


async def test_a_query_that_is_one_model_knows_its_fields(desk):
    response = await desk.api.get("/user_history/loja", params={"email": "nobody@example.com", "limit": 1})
    assert response.status_code == 404
