"""What `prosa dev` puts in the store, so that there is something to try."""

from activities.config import Config
from activities.services.access.directory import Directory
from activities.services.team.accounts import Accounts, OperatorForm
from domain.access.users import ProfileChange
from starters.dev.data_dir import DataDir, read_json, write_privately
from starters.settings import DEMO_PLAYBOOKS

OPERATORS = (
    OperatorForm(name="ana", role="admin", email="ana@example.com"),
    OperatorForm(name="bruno", email="bruno@example.com"),
)
DEMO_USER = ProfileChange(email="demo@example.com", name="Dani Demo")


async def seed(accounts: Accounts, data: DataDir) -> dict[str, str]:
    """The demo operators' tokens. The store holds only their hashes, so the data folder keeps them.

    An account that an admin has revoked, changed or removed stays so.
    """
    kept = read_json(data.secrets)
    tokens: dict[str, str] = kept.setdefault("operators", {})
    existing = {account.name for account in await accounts.all_operators()}
    for form in OPERATORS:
        if not existing or not (form.name in existing or form.name in tokens):
            tokens[form.name] = await accounts.put_operator(form)
    write_privately(data.secrets, kept)
    return {name: token for name, token in tokens.items() if await accounts.with_token(token)}


async def seed_demo_user(config: Config, directory: Directory) -> str | None:
    """The address to pair with. Someone's own playbooks get no made-up member, whom they would let in."""
    if config.playbooks != DEMO_PLAYBOOKS:
        return None
    if not await directory.find_user(DEMO_USER.email):
        await directory.put_user(DEMO_USER)
    return DEMO_USER.email
