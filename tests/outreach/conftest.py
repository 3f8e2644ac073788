import pytest

from tests.outreach.clinic import running_clinic


@pytest.fixture(scope="package")
async def running(start_stack):
    async with running_clinic(start_stack, store="dynamodb") as clinic:
        yield clinic


@pytest.fixture
def clinic(running):
    yield running
    assert running.meta.violations + running.evolution.violations + running.crm.violations == []
