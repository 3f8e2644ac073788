import asyncio
import sys
import time

import pytest

from activities.adapters.table.backends import open_table, prepare
from activities.adapters.table.port import Key, Put, query_all
from domain.errors import Unavailable

COUNT_THEN_DIE = """
import asyncio, os, sys
from activities.adapters.table.backends import open_table, prepare
from activities.adapters.table.port import Key, Update

async def main():
    table = open_table(sys.argv[1])
    await prepare(table)
    for _ in range(30):
        await table.transact([Update(Key("count", "count"), add={"n": 1})])
    os._exit(0)

asyncio.run(main())
"""


@pytest.fixture
def url(tmp_path):
    return f"sqlite:///{tmp_path}/prosa.db"


async def test_processes_share_one_file_and_lose_nothing_by_dying(url, tmp_path):
    children = [
        await asyncio.create_subprocess_exec(sys.executable, "-c", COUNT_THEN_DIE, url) for _ in "abc"
    ]
    assert [await child.wait() for child in children] == [0, 0, 0]
    table = open_table(url)
    assert (await table.get(Key("count", "count")))["n"] == 90
    assert (tmp_path / "prosa.db").stat().st_mode & 0o077 == 0
    await table.close()


async def test_expired_items_are_swept(url):
    now = int(time.time())
    for attributes in ({"old": {"ttl": now - 5}, "new": {"ttl": now + 500}}, {"kept": {}}):
        table = open_table(url)
        await prepare(table)
        await table.transact([Put(Key("p", sk), each) for sk, each in attributes.items()])
        left = [item["SK"] for item in await query_all(table, "p")]
        await table.close()
    assert left == ["kept", "new"]


async def test_a_caller_that_gives_up_does_not_harm_those_in_its_commit(url):
    table = open_table(url)
    await prepare(table)
    gone, kept = (asyncio.create_task(table.transact([Put(Key("p", sk), {})])) for sk in "ab")
    await asyncio.sleep(0)
    gone.cancel()
    await kept
    assert await table.get(Key("p", "b"))
    await table.close()


async def test_a_file_that_is_no_database_is_an_outage(url, tmp_path):
    (tmp_path / "prosa.db").write_text("not a database, and long enough to be told from an empty one" * 5)
    table = open_table(url)
    with pytest.raises(Unavailable, match="not a database"):
        await prepare(table)
    await table.close()
