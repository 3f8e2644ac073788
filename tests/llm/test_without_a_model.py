import asyncio

import pytest

from tests.llm.office import PASSAGE, QUESTION, TO_SUMMARY, VAGUE, Caller


@pytest.mark.parametrize("unit", ["sentence", "token"])
async def test_every_turn_streams_what_the_block_route_answers(plain, unit):
    streamer, other = Caller(plain), Caller(plain)
    for text in ("Oi", QUESTION, *TO_SUMMARY, "sim"):
        stream, answer = await asyncio.gather(streamer.stream(unit, text).run(), other.say(text))
        assert stream.done == answer | {"session_id": stream.done["session_id"]}
        assert len(stream.deltas) > 1 or "." not in stream.text
        assert "reset" not in stream.names
    (await plain.ana.post(f"/api/sessions/{stream.done['session_id']}/takeover")).raise_for_status()
    assert (await streamer.stream(unit, "Oi?").run()).names == ["done"]


async def test_no_model_library_is_imported(plain):
    assert (await Caller(plain).say(VAGUE, QUESTION))["reply"].startswith(PASSAGE)
    imported = {line.rpartition("|")[2].strip() for line in plain.logs.splitlines()}
    assert "activities.services.llm.drafting" in imported
    assert imported.isdisjoint({"pydantic_ai", "openai", "anthropic", "duckdb", "sqlglot", "sqlalchemy"})
