"""A deploy that takes away what open sessions are using."""

import asyncio
from datetime import UTC, datetime

from tests.harness.waiting import eventually
from tests.llm.office import TO_SUMMARY, Caller, copy

PATHS = {
    "TRIAGE": ["Oi"],
    "QUALIFYING": TO_SUMMARY[:1],
    "DATA_COLLECT": TO_SUMMARY[:3],
    "CONFIRM": TO_SUMMARY,
}
ANSWERS = {"pontos": "40", "prazo": "Urgente", "email": "ana@acme.com.br", "fone": "pular"}


async def in_every_state(stack, context, *, short_by=0):
    callers = {state: Caller(stack, context) for state in PATHS}
    for state, caller in callers.items():
        if path := PATHS[state][: len(PATHS[state]) - short_by]:
            await caller.say(*path)
    return callers


async def finish(caller):
    """Answer whatever is asked, as a patient customer would."""
    answer = await caller.say("Oi")
    for _ in range(8):
        if answer["state"] == "HANDOFF_PENDING":
            break
        other = "Câmeras" if answer["state"] == "TRIAGE" else "sim"
        answer = await caller.say(ANSWERS.get(answer["asking"], other))
    return (await caller.session())["handoff_reason"]


async def reaches(caller, state):
    async def arrived():
        session = await caller.session()
        assert session["state"] == state, session
        return session

    return await eventually(arrived)


async def settled(caller):
    """A query waits for the task that sets the timer. Were that run again, it would set the default's."""
    await caller.stack.temporal.get_workflow_handle((await caller.session())["workflow_id"]).query("state")


async def test_no_session_is_stranded(plain):
    topic, fields, gone, writing = await asyncio.gather(
        *(in_every_state(plain, id) for id in ("topic", "fields", "gone", "gone"))
    )
    idle = await in_every_state(plain, "idle", short_by=1)
    await asyncio.gather(*(caller.say(PATHS[state][-1]) for state, caller in idle.items()))
    await asyncio.gather(*map(settled, idle.values()))
    plain.workers[0].kill()
    deployed_at = datetime.now(UTC)
    for state, caller in writing.items():
        stream = caller.stream("token", PATHS[state][-1])
        running = asyncio.create_task(stream.run())
        await eventually(lambda stream=stream: stream.is_open)
        running.cancel()

    folder = plain.folder / "playbooks"
    redes = ("id: redes", "title: Redes", "o wifi", "questions", "pontos", "prazo")
    (folder / "topic.yaml").write_text(copy("topic", without=redes))
    (folder / "fields.yaml").write_text(copy("fields", without=("pontos", "email")))
    (folder / "gone.yaml").unlink()
    (folder / "idle.yaml").unlink()
    await asyncio.gather(plain.restart(plain.server), plain.restart(plain.workers[0]))

    assert await asyncio.gather(*map(finish, [*topic.values(), *fields.values()])) == ["confirmed"] * 8
    for caller in writing.values():
        assert (await reaches(caller, "HANDOFF_PENDING"))["handoff_reason"] == "error"
    for caller in idle.values():
        session = await reaches(caller, "CLOSED")
        assert session["close_reason"] == "idle"
        assert datetime.fromisoformat(session["closed_at"]) > deployed_at
    for state, caller in gone.items():
        path = f"/api/sessions/{(await reaches(caller, state))['id']}"
        for action, body in (
            ("takeover", None),
            ("messages", {"text": "Olá"}),
            ("close", {"reason": "ok"}),
        ):
            (await plain.ana.post(f"{path}/{action}", json=body)).raise_for_status()
        await reaches(caller, "CLOSED")
    assert '"bug"' not in plain.logs
