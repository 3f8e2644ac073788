"""Faults that the DynamoDB emulator never makes, put into its answers by a proxy."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import boto3
import httpx
import pytest

from activities.adapters.table.backends import open_table, prepare
from activities.adapters.table.port import Key, Put, Update
from domain.errors import Unavailable
from starters.dev.process import free_port

A, B = Key("p", "a"), Key("p", "b")
LOST = "the answer is lost"


def refusal(kind, **more):
    return 400, {"__type": f"com.amazonaws.dynamodb.v20120810#{kind}", "message": kind, **more}


class Proxy(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.calls.append(self.headers["X-Amz-Target"].partition(".")[2])
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault in (None, LOST):
            answer = self.server.upstream.post("/", content=body, headers=dict(self.headers))
            if fault:
                return
            fault = answer.status_code, answer.json()
        self.send_response(fault[0])
        self.end_headers()
        self.wfile.write(json.dumps(fault[1]).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
async def proxy(dynamodb_endpoint, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        server.upstream = httpx.Client(base_url=dynamodb_endpoint, verify=False)
        server.calls, server.faults, server.name = [], [], f"faults-{uuid.uuid4().hex}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        server.table = open_table(f"dynamodb://{server.name}")
        try:
            await prepare(server.table)
            server.calls.clear()
            yield server
        finally:
            await server.table.close()
            server.shutdown()
            server.upstream.close()


async def test_a_table_that_exists_needs_no_right_to_create_one(proxy):
    await prepare(proxy.table)
    assert proxy.calls == ["DescribeTable", "GetItem"]
    expiry = boto3.Session().client("dynamodb").describe_time_to_live(TableName=proxy.name)
    assert expiry["TimeToLiveDescription"] == {"TimeToLiveStatus": "ENABLED", "AttributeName": "ttl"}


async def test_conflicts_and_throttling_are_retried(proxy):
    reasons = [{"Code": "None"}, {"Code": "TransactionConflict"}]
    proxy.faults += [refusal("TransactionCanceledException", CancellationReasons=reasons)]
    await proxy.table.transact([Put(A, {}), Put(B, {})])
    proxy.faults += [refusal("ThrottlingException"), refusal("TransactionConflictException")]
    await proxy.table.transact([Update(A, add={"n": 1})])
    assert proxy.calls == ["TransactWriteItems"] * 2 + ["UpdateItem"] * 3
    assert (await proxy.table.get(A))["n"] == 1


async def test_unprocessed_keys_are_asked_for_again(proxy):
    await proxy.table.transact([Put(A, {}), Put(B, {})])
    a, b = ({"PK": {"S": key.pk}, "SK": {"S": key.sk}} for key in (A, B))
    proxy.faults += [(200, {"Responses": {proxy.name: [a]}, "UnprocessedKeys": {proxy.name: {"Keys": [b]}}})]
    assert set(await proxy.table.get_many([A, B])) == {A, B}


async def test_a_write_whose_answer_is_lost_is_not_made_twice(proxy):
    proxy.faults += [LOST, LOST]
    with pytest.raises(Unavailable):
        await proxy.table.transact([Update(A, add={"n": 1})])
    assert (await proxy.table.get(A))["n"] == 1


async def test_an_endpoint_that_is_down_is_an_outage(dynamodb_endpoint, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_port()}")
    table = open_table("dynamodb://prosa")
    with pytest.raises(Unavailable, match="DynamoDB"):
        await table.get(A)
    await table.close()


async def test_large_items_may_take_many_rounds_to_read(proxy):
    keys = [{"PK": {"S": "p"}, "SK": {"S": str(n)}} for n in range(12)]
    for n, key in enumerate(keys, 1):
        answer = {"Responses": {proxy.name: [key]}, "UnprocessedKeys": {proxy.name: {"Keys": keys[n:]}}}
        proxy.faults.append((200, answer))
    assert len(await proxy.table.get_many([Key("p", str(n)) for n in range(12)])) == 12


async def test_a_malformed_request_is_a_bug_and_a_denied_one_an_outage_that_names_no_account(proxy):
    proxy.faults += [
        refusal("ValidationException"),
        refusal("AccessDeniedException", message="arn:aws:iam::1"),
    ]
    with pytest.raises(ValueError, match="malformed GetItem"):
        await proxy.table.get(A)
    with pytest.raises(Unavailable, match=r"^DynamoDB failed: AccessDeniedException on GetItem\.$"):
        await proxy.table.get(A)


async def test_the_region_may_come_from_aws_region(proxy, monkeypatch):
    await proxy.table.transact([Put(A, {})])
    monkeypatch.delenv("AWS_DEFAULT_REGION")
    monkeypatch.setenv("AWS_REGION", "us-east-1")
    table = open_table(f"dynamodb://{proxy.name}")
    assert await table.get(A)
    await table.close()
