"""What a start makes of the store that it finds."""

import asyncio

import pytest

from activities.adapters.table.backends import open_table
from activities.adapters.table.port import Key, Put
from activities.services.team.accounts import Accounts
from activities.services.team.inbox import Inboxes
from activities.services.team.sessions import SessionReader
from activities.services.team.sign_in import SignIn
from activities.services.team.supervisor import Supervisor
from domain.team.filters import SessionFilter
from domain.team.operators import API
from starters.dev.data_dir import DataDir
from starters.dev.seed import seed
from starters.settings import Settings
from starters.wiring import open_services
from tests.harness.waiting import eventually
from tests.upgrades.kept import SECRET_KEY, items_in, recordings


@pytest.fixture
def settings(desk, tmp_path, monkeypatch):
    """The desk's, with a store of their own."""
    own = {"PROSA_STORE_URL": f"sqlite://{tmp_path}/own.db", "PROSA_SECRET_KEY": SECRET_KEY}
    for name, value in (desk.env | own).items():
        monkeypatch.setenv(name, value)
    return Settings()


async def test_the_first_formats_sessions_are_filtered_and_found_though_their_playbook_is_gone(settings):
    table = open_table(settings.store_url)
    await table.create()
    for item in items_in(recordings()[0]):
        await table.transact([Put(Key.of(item), item)])
    await table.close()
    async with open_services(settings) as services:
        reader, chores = services[SessionReader], asyncio.create_task(services[Supervisor].run())
        sessions, _ = await reader.page(API, SessionFilter(), 100, None)
        about = next(each for each in sessions if each.progress.topic and each.sender.phone)
        wanted = SessionFilter(topic=about.progress.topic)

        async def is_indexed():
            return (await reader.page(API, wanted, 100, None))[0] == list(filter(wanted.admits, sessions))

        await eventually(is_indexed)
        chores.cancel()
        inbox = await services[Inboxes].inbox_of(API)
        rows, _ = await inbox.search(about.sender.phone, SessionFilter(), 40)
        assert about.id in [row.session.id for row in rows]
        assert about.conversation.context in inbox.former


async def test_a_restart_revives_no_demo_account_that_was_revoked_or_removed(settings, tmp_path):
    async with open_services(settings) as services:
        accounts, data = services[Accounts], DataDir(tmp_path)
        tokens = await seed(accounts, data)
        assert await seed(accounts, data) == tokens
        for end_access in (accounts.revoke, accounts.remove):
            await end_access(API, "bruno")
            assert await seed(accounts, data) == {"ana": tokens["ana"]}
            assert await services[SignIn].sign_in_link("bruno") is None
