import secrets

import pytest

from tests.whatsapp.shop import running_shop


@pytest.fixture(scope="session")
async def site(start_stack):
    settings = {
        "PROSA_METRICS_TOKEN": secrets.token_hex(32),
        "PROSA_MESSAGES_PER_MINUTE": 40,
        "PROSA_TEMPORAL_UI_URL": "https://ui.example",
    }
    async with running_shop(start_stack, settings) as shop:
        yield shop


@pytest.fixture
def adopt(monkeypatch):
    """Give this process a stack's settings, as an admin's shell would have them."""

    def adopt(env, **changes):
        for name, value in (env | changes).items():
            if name.startswith(("PROSA_", "TEMPORAL_")):
                monkeypatch.setenv(name, str(value))

    return adopt
