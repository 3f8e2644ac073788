from activities.services.team.accounts import Accounts
from activities.services.team.sign_in import SignIn
from domain.team.operators import API
from starters.dev.data_dir import DataDir
from starters.dev.seed import seed
from starters.settings import Settings
from starters.wiring import open_services


async def test_a_restart_revives_no_demo_account_that_was_revoked_or_removed(desk, tmp_path, monkeypatch):
    for name, value in (desk.env | {"PROSA_STORE_URL": f"sqlite://{tmp_path}/dev.db"}).items():
        monkeypatch.setenv(name, value)
    async with open_services(Settings()) as services:
        accounts, data = services[Accounts], DataDir(tmp_path)
        tokens = await seed(accounts, data)
        assert await seed(accounts, data) == tokens
        for end_access in (accounts.revoke, accounts.remove):
            await end_access(API, "bruno")
            assert await seed(accounts, data) == {"ana": tokens["ana"]}
            assert await services[SignIn].sign_in_link("bruno") is None
