import asyncio
from datetime import UTC, datetime

from activities.services.conversation.recovery import end_workflows
from tests.harness.command import prosa
from tests.harness.waiting import eventually
from tests.outreach.clinic import in_seconds, running_clinic

TEMPLATE = {"template": "lembrete_consulta", "params": ["14:00"]}


async def test_messages_outlast_a_crash_and_the_loss_of_temporals_workflows(start_stack):
    async with running_clinic(start_stack) as clinic:
        stack, (stale, *due) = clinic.stack, [clinic.meta.customer() for _ in range(4)]
        send_at, expires_at = in_seconds(4), in_seconds(4.5)
        expiring, *ids = await asyncio.gather(
            clinic.schedule("clinica", stale.phone, send_at=send_at, expires_at=expires_at, **TEMPLATE),
            *(clinic.schedule("clinica", customer.phone, send_at=send_at, **TEMPLATE) for customer in due),
        )
        stack.server.kill()
        await end_workflows(stack.temporal, stack.task_queue)
        assert (await prosa(stack, "resume")).returncode == 0
        await eventually(lambda: datetime.now(UTC) > datetime.fromisoformat(expires_at))
        await stack.restart(stack.server)

        await clinic.becomes(expiring, "expired")
        for id, customer in zip(ids, due, strict=True):
            await clinic.becomes(id, "sent")
            await customer.hear()
        assert [len(customer.inbox) for customer in (stale, *due)] == [0, 1, 1, 1]
