"""`python -m tests.upgrades.record NAME` records what this version leaves behind, for later ones to open."""

import asyncio
import json
import shutil
import sqlite3
import sys
from contextlib import closing

from benchmarks.driver import INTAKE
from benchmarks.servers import running_servers
from starters.settings import DEMO_PLAYBOOKS
from tests.harness.pairing import Person
from tests.harness.waiting import eventually
from tests.standins.crm import Crm
from tests.standins.meta import Meta
from tests.standins.model import Model
from tests.upgrades.kept import CUSTOMER, EMPLOYEE, HERE, SECRET_KEY, keep_history

HASTY = "{id: pressa, access: public, topics: [{id: redes}], timers: {renotify: 0.5, idle: 0.5}}\n"
CALLING = """
id: chamada
access: public
topics: [{id: hora, questions: [{id: hora, python: "hora.py:hora"}, {say: "São {hora}.", end: close}]}]
"""


async def record(folder):
    playbooks = shutil.copytree(
        DEMO_PLAYBOOKS, folder / "playbooks", ignore=shutil.ignore_patterns("*.test.*", "__pycache__")
    )
    (playbooks / "pressa.yaml").write_text(HASTY)
    (playbooks / "chamada.yaml").write_text(CALLING)
    (playbooks / "hora.py").write_text('def hora(values, key):\n    return "10:00"\n')
    async with running_servers() as servers, Meta() as meta, Crm() as crm, Model() as model:
        env = {"PROSA_SECRET_KEY": SECRET_KEY, "PROSA_RETENTION_DAYS": 36_500}
        async with servers.stack(playbooks=playbooks, env=env | meta.env | crm.env | model.env()) as stack:
            meta.targets = [stack.url]
            await _converse(stack, meta)
            await _call_and_write_first(stack)
            await _administer(stack)
            await _keep_histories(stack, folder / "histories")
            await _keep_answers(stack, folder / "answers.json")
            with closing(sqlite3.connect(stack.folder / "prosa.db")) as db:
                rows = db.execute("SELECT body FROM items ORDER BY PK, SK")
                (folder / "table.jsonl").write_text("".join(f"{body}\n" for (body,) in rows))


async def _converse(stack, meta):
    marina = meta.customer()
    for message, _ in INTAKE:
        await marina.ask(message)
    [session] = (await stack.api.get("/api/sessions")).json()["items"]
    actions = {"takeover": None, "messages": {"text": "Olá!", "message_id": "1"}, "transfer": {"to": "bruno"}}
    for action, body in actions.items():
        (await stack.ana.post(f"/api/sessions/{session['id']}/{action}", json=body)).raise_for_status()
    (await stack.bruno.post(f"/api/sessions/{session['id']}/close", json={})).raise_for_status()

    for message in ["Oi"] * 15 + ["zzz qqq xkcd", "o wifi vive caindo"]:
        answer = await stack.say("vendas", message, **CUSTOMER)
    workflow = stack.temporal.get_workflow_handle((await stack.session(answer["session_id"]))["workflow_id"])
    await workflow.signal("inbound", "unreadable")

    silent = await stack.say("pressa", "Oi", wpp_lid="silent")
    waiting = await stack.say("pressa", "quero falar com um atendente", wpp_lid="waiting")

    async def have_fired():
        closed, pending = [await stack.session(each["session_id"]) for each in (silent, waiting)]
        return closed["state"] == "CLOSED" and pending["notifications"] > 1

    await eventually(have_fired)


async def _call_and_write_first(stack):
    assert "10:00" in (await stack.say("chamada", "hora", wpp_lid="calling"))["reply"]
    notice = {"id_context": "pressa", "phone": "+5511955550103", "text": "Aviso", "message_id": "1"}
    id = (await stack.api.post("/api/outreach", json=notice)).raise_for_status().json()["id"]

    async def has_gone():
        return (await stack.api.get(f"/api/outreach/{id}")).json()["status"] != "scheduled"

    await eventually(has_gone)


async def _administer(stack):
    stays, leaves = Person(stack, "joana@example.com", "+5511955550102"), Person(stack)
    for person, sender in ((stays, EMPLOYEE), (leaves, {"wpp_lid": "leaves"})):
        await person.put()
        await person.pair("interno", **sender)
    documents = [{"title": "Refeitório", "text": "O refeitório abre às 11h30 e fecha às 14h."}]
    upload = {"id_context": "interno", "documents": documents}
    (await stack.api.post("/receive_documents_db", json=upload)).raise_for_status()
    await stack.say("interno", "a que horas abre o refeitório?", **EMPLOYEE)
    (await stack.api.delete(f"/delete_user/{leaves.email}")).raise_for_status()

    async def is_erased():
        done = "WorkflowType='Erasure' AND ExecutionStatus='Completed'"
        return (await stack.temporal.count_workflows(done)).count

    await eventually(is_erased, timeout=300, every=1)


async def _keep_histories(stack, folder):
    """Of each kind of workflow, one history for each sequence of events."""
    folder.mkdir()
    shapes = set()
    async for run in stack.temporal.list_workflows():
        history = await stack.temporal.get_workflow_handle(run.id, run_id=run.run_id).fetch_history()
        if (shape := (run.workflow_type, *(event.event_type for event in history.events))) not in shapes:
            shapes.add(shape)
            keep_history(folder / f"{run.workflow_type}-{len(shapes):02}.json.gz", history)


async def _keep_answers(stack, file):
    sessions = (await stack.api.get("/api/sessions")).json()["items"]
    paths = ["/list_users", "/list_contexts", "/user_history/vendas", "/user_history/interno"]
    for session in sessions:
        # One that waits goes on being renotified.
        if session["state"] != "HANDOFF_PENDING":
            paths += [f"/api/sessions/{session['id']}", f"/api/sessions/{session['id']}/messages"]
    answers = {path: (await stack.api.get(path)).raise_for_status().json() for path in paths}
    file.write_text(json.dumps(answers, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    asyncio.run(record(HERE / sys.argv[1]))
