"""DynamoDB whose indexes lag, as the real one's may.

Each write is made again, later, on a twin of its table, and queries of an index are sent to the twin.
"""

import asyncio
import json
import time
from contextlib import asynccontextmanager

from aiohttp import ClientSession, web

from starters.dev.process import HOST, free_port

WRITES = ("CreateTable", "PutItem", "UpdateItem", "DeleteItem", "TransactWriteItems")


def _for_the_twin(body):
    def renamed(part):
        part.pop("ClientRequestToken", None)
        return part | {"TableName": f"{part['TableName']}-late"} if "TableName" in part else part

    return json.dumps(json.loads(body, object_hook=renamed))


@asynccontextmanager
async def lagging_indexes(endpoint, seconds):
    """Yields the address to use in place of `endpoint`."""
    writes, in_order = asyncio.Queue(), asyncio.Lock()

    async def forward(headers, body):
        async with http.post(endpoint, headers=headers, data=body) as answer:
            return web.Response(status=answer.status, body=await answer.read())

    async def serve(request):
        headers = {name: request.headers[name] for name in ("X-Amz-Target", "Authorization", "Content-Type")}
        operation, body = headers["X-Amz-Target"].rpartition(".")[2], await request.read()
        if operation not in WRITES:
            return await forward(headers, _for_the_twin(body) if "IndexName" in json.loads(body) else body)
        async with in_order:
            answer = await forward(headers, body)
            if answer.status == 200:
                due = 0 if operation == "CreateTable" else time.monotonic() + seconds
                writes.put_nowait((due, headers, _for_the_twin(body)))
        return answer

    async def catch_up():
        while True:
            due, headers, body = await writes.get()
            await asyncio.sleep(due - time.monotonic())
            await forward(headers, body)

    runner, port = web.ServerRunner(web.Server(serve, access_log=None)), free_port()
    await runner.setup()
    async with ClientSession() as http:
        await web.TCPSite(runner, HOST, port).start()
        twin = asyncio.create_task(catch_up())
        try:
            yield f"http://{HOST}:{port}"
        finally:
            twin.cancel()
            await runner.cleanup()
