import pytest

from tests.standins.crm import Crm
from tests.standins.meta import Meta
from tests.team.desk import PLAYBOOKS, hire


@pytest.fixture(scope="package")
async def desk(start_stack):
    """A stack with `meta`, and a `crm` that only the context `clinica` tells."""
    async with Meta() as meta, Crm() as crm:
        events = 'events: {url: "${CRM_URL}", secret: "${CRM_SECRET}"}'
        playbooks = PLAYBOOKS | {"clinica.yaml": PLAYBOOKS["clinica.yaml"] + events}
        env = meta.env | {
            "CRM_URL": crm.env["PROSA_EVENTS_URL"],
            "CRM_SECRET": crm.env["PROSA_EVENTS_SECRET"],
        }
        async with start_stack(playbooks=playbooks, env=env) as stack:
            stack.meta, stack.crm, meta.targets = meta, crm, [stack.url]
            stack.carla = await hire(stack, "carla", contexts=["clinica", "contas"])
            yield stack
