"""Looking for a person in every place where Prosa keeps anything."""

import asyncio
import secrets
import string

from tests.harness import traces
from tests.harness.waiting import eventually


def new_word():
    """Letters that appear nowhere else."""
    return "".join(secrets.choice(string.ascii_lowercase) for _ in range(12))


async def found(stack, marks, runs=()):
    """The places that hold any of `marks`, with those that each holds."""
    places = {
        "store": await asyncio.to_thread(traces.store_content, stack),
        "store's files": traces.store_files(stack),
        "media": await asyncio.to_thread(traces.media_content, stack),
        "redis": await traces.redis_content(stack.env["PROSA_REDIS_URL"]),
        "logs": stack.logs,
        "temporal": await traces.histories(stack, runs),
    }
    held = {name: [mark for mark in marks if mark in text] for name, text in places.items()}
    return {name: marks for name, marks in held.items() if marks}


async def gone(stack, marks, runs=()):
    async def is_nowhere():
        assert not (places := await found(stack, marks, runs)), places
        return True

    await eventually(is_nowhere, timeout=90, every=1)
