"""Sends that format 1 left under way, whose state it kept in an item of its own."""

import json
from datetime import UTC, datetime

import pytest

from activities.adapters.store.conversation.session_items import session_key
from activities.adapters.store.conversation.transcripts import message_key
from activities.adapters.store.whatsapp.outgoing import OutgoingMessages
from activities.adapters.table.backends import open_table
from activities.adapters.table.port import Put
from domain.conversation.jobs import Send
from domain.messages import Delivery, MessageId, Sender
from domain.session import ConversationId

NOW, ID = datetime(2027, 1, 1, tzinfo=UTC), MessageId(thread="s", position=2)
CONVERSATION, JOB = ConversationId(context="a", contact="b"), Send(at=NOW, message=ID, to=Sender())
MESSAGE = {"id": ID.model_dump(), "author": "bot", "at": NOW.isoformat(), "delivery": "pending"}


@pytest.mark.parametrize(
    ("legs", "next_part"), [(None, 0), ([{"delivery": "read", "attempts": 1}, {"attempts": 2}], 1)]
)
async def test_it_goes_on_from_the_part_that_it_had_reached(tmp_path, legs, next_part):
    table = open_table(f"sqlite://{tmp_path}/prosa.db")
    await table.create()
    await table.transact([Put(message_key(ID), {"data": json.dumps(MESSAGE)})])
    if legs:
        old = {"conversation": CONVERSATION.model_dump(), "job": JOB.model_dump(mode="json"), "legs": legs}
        await table.transact([Put(session_key("s", f"SEND#{2:015}"), {"data": json.dumps(old)})])
    store = OutgoingMessages(table)

    outgoing = await store.get(ID, CONVERSATION)
    outgoing.prepare(JOB, parts=2)
    assert outgoing.next_part == next_part
    outgoing.advance(outgoing.claim(next_part, NOW), Delivery.ACCEPTED)
    await store.save(outgoing)
    assert (await store.get(ID)).state.parts[next_part].delivery is Delivery.ACCEPTED
    await table.close()
