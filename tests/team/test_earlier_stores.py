from activities.adapters.table.backends import open_table
from activities.adapters.table.port import Key, Put
from tests.console.office import Visitor
from tests.harness.waiting import eventually
from tests.team.desk import listed
from tests.upgrades.kept import SECRET_KEY, items_in, recordings


async def test_the_first_formats_sessions_are_filtered_and_found_and_outlive_their_playbook(
    start_stack, tmp_path
):
    recording, url = recordings()[0], f"sqlite://{tmp_path}/kept.db"
    table = open_table(url)
    await table.create()
    for item in items_in(recording):
        await table.transact([Put(Key.of(item), item)])
    await table.close()
    env = {"PROSA_STORE_URL": url, "PROSA_SECRET_KEY": SECRET_KEY}
    async with start_stack(playbooks={"nova.yaml": "id: nova"}, env=env) as stack:
        sessions = (await stack.api.get("/api/sessions")).json()["items"]
        about = next(each for each in sessions if each["topic"] and each["contact"]["phone"])
        same = [each["id"] for each in sessions if each["topic"] == about["topic"]]

        async def is_indexed():
            return await listed(stack.api, topic=about["topic"]) == same

        await eventually(is_indexed)
        assert about["id"] in await (await Visitor.signed_in(stack, "ana")).rows(q=about["contact"]["phone"])
