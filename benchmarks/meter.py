"""A proxy that counts DynamoDB's request units from what crosses the wire, by AWS's published rules."""

import json
import re
from collections import Counter
from contextlib import asynccontextmanager
from math import ceil

import aiohttp
from aiohttp import web

from activities.adapters.table.rules import INDEXES
from starters.dev.process import HOST, free_port

SINGLE = {"PutItem": "Put", "UpdateItem": "Update", "DeleteItem": "Delete"}


def _size(item):
    return sum(len(name) + len(str(*value.values()).encode()) for name, value in item.items())


def _set_by(request):
    names, values = request.get("ExpressionAttributeNames"), request.get("ExpressionAttributeValues")
    pairs = re.findall(r"(#\w+) = (:\w+)", request.get("UpdateExpression", ""))
    return {names[name]: values[value] for name, value in pairs}


def _read_units(items):
    return max(1, ceil(sum(map(_size, items)) / 4096))


class Meter:
    def __init__(self):
        self.units = Counter()
        self._items = {}

    def count(self, action, request, answer):
        if action == "GetItem":
            self.units["read"] += _read_units([answer.get("Item", {})])
        elif action == "BatchGetItem":
            [asked], [found] = request["RequestItems"].values(), answer["Responses"].values()
            self.units["read"] += sum(_read_units([item]) for item in found) + len(asked["Keys"]) - len(found)
        elif action == "Query":
            self.units["read"] += _read_units(answer["Items"]) / (1 if request.get("ConsistentRead") else 2)
        elif action in SINGLE:
            self._write(SINGLE[action], request, times=1)
        elif action == "TransactWriteItems":
            for operation in request["TransactItems"]:
                self._write(*operation.popitem(), times=2)

    def _write(self, kind, request, times):
        named = request.get("Item") or request["Key"]
        key = named["PK"]["S"], named["SK"]["S"]
        old = self._items.get(key, {})
        self._items[key] = new = {"Put": named, "Delete": {}, "Update": old | _set_by(request)}.get(kind, old)
        self.units["write"] += times * max(1, ceil(max(_size(old), _size(new)) / 1024))
        for index in INDEXES:
            before, after = ((item.get(f"{index}PK"), item.get(f"{index}SK")) for item in (old, new))
            if before != after:
                self.units["write"] += bool(before[0]) + bool(after[0])


@asynccontextmanager
async def metering(endpoint):
    meter = Meter()

    async def forward(request):
        body = await request.read()
        async with http.post(endpoint, data=body, headers=request.headers) as response:
            answer = await response.read()
        if response.ok:
            meter.count(request.headers["X-Amz-Target"].split(".")[1], json.loads(body), json.loads(answer))
        return web.Response(body=answer, status=response.status, content_type=response.content_type)

    runner, port = web.ServerRunner(web.Server(forward)), free_port()
    async with aiohttp.ClientSession() as http:
        await runner.setup()
        await web.TCPSite(runner, HOST, port).start()
        meter.url = f"http://{HOST}:{port}"
        yield meter
        await runner.cleanup()
