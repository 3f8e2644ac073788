import json

import pytest
from temporalio import workflow
from temporalio.worker import Replayer
from temporalio.worker.workflow_sandbox import SandboxedWorkflowRunner, SandboxRestrictions

from activities.adapters.keyring import Keyring
from activities.adapters.table.backends import FORMAT_VERSION, open_table
from activities.adapters.table.port import Key, Put
from starters.codec import data_converter
from starters.worker import WORKFLOWS
from tests.upgrades.kept import CUSTOMER, EMPLOYEE, HERE, SECRET_KEY, history_in, items_in, recordings

HISTORIES = sorted(HERE.glob("*/histories/*.json.gz"))
# A worker runs with no sandbox, so this is where a clock or I/O in it would be caught.
FULL_SANDBOX = SandboxedWorkflowRunner(
    SandboxRestrictions.default.with_passthrough_modules("domain", "activities", "pydantic_core")
)


def replayer(workflows):
    converter = data_converter(Keyring(SECRET_KEY))
    return Replayer(workflows=workflows, workflow_runner=FULL_SANDBOX, data_converter=converter)


def test_the_present_format_and_every_kind_of_workflow_are_recorded():
    assert {file.name.partition("-")[0] for file in HISTORIES} == {kind.__name__ for kind in WORKFLOWS}
    formats = [
        item for each in recordings() for item in items_in(each) if Key.of(item) == ("STORE", "FORMAT")
    ]
    assert FORMAT_VERSION in [item["version"] for item in formats]


@pytest.mark.parametrize("file", HISTORIES, ids=lambda file: f"{file.parents[1].name}/{file.name}")
async def test_a_recorded_history_replays(file):
    assert (await replayer(WORKFLOWS).replay_workflow(history_in(file))).replay_failure is None


async def test_a_workflow_that_was_changed_carelessly_does_not_replay():
    changed = replayer([Careless])
    with pytest.raises(workflow.NondeterminismError):
        await changed.replay_workflow(history_in(next(f for f in HISTORIES if "Conversation" in f.name)))


@workflow.defn(name="Conversation", sandboxed=False)
class Careless:
    @workflow.run
    async def run(self, start) -> None:
        await workflow.sleep(1)


@pytest.mark.parametrize("store", ["sqlite", "dynamodb"])
@pytest.mark.parametrize("recording", recordings(), ids=lambda folder: folder.name)
async def test_a_stored_table_opens_whole_and_its_conversations_go_on(
    recording, store, start_stack, dynamodb_endpoint, tmp_path
):
    url = {"sqlite": f"sqlite://{tmp_path}/kept.db", "dynamodb": f"dynamodb://kept-{recording.name}"}[store]
    table = open_table(url)
    await table.create()
    for item in items_in(recording):
        await table.transact([Put(Key.of(item), item)])
    await table.close()

    env = {"PROSA_STORE_URL": url, "PROSA_SECRET_KEY": SECRET_KEY}
    async with start_stack(playbooks=recording / "playbooks", env=env) as stack:
        for path, then in json.loads((recording / "answers.json").read_text()).items():
            assert within(then, (await stack.api.get(path)).json()) == then, path
        answer = await stack.say("vendas", "40", **CUSTOMER)
        assert (answer["state"], answer["asking"]) == ("QUALIFYING", "prazo")
        assert "11h30" in (await stack.say("interno", "quando abre o refeitório?", **EMPLOYEE))["reply"]
        # The next stack has the same conversations, on another task queue.
        for session in (answer, await stack.say("interno", "oi", **EMPLOYEE)):
            id = (await stack.session(session["session_id"]))["workflow_id"]
            await stack.temporal.get_workflow_handle(id).terminate()


def within(then, now):
    """Today's answer, without the fields that were added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {name: within(then[name], value) for name, value in now.items() if name in then}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(within, then, now))
    return now
