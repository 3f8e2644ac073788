"""Mail waits while an admin mends the account."""

from datetime import UTC, datetime, timedelta

import pytest

from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.table.backends import open_table
from domain.session import ConversationId
from tests.harness.stack import new_phone
from tests.harness.waiting import eventually
from tests.operations.mail.smtp_server import server

pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")


async def test_a_handoff_is_mailed_once_the_login_is_accepted_again(start_stack):
    with server(auth_require_tls=False) as (inbox, address):
        inbox.password = b"changed"
        async with start_stack(env={"PROSA_SMTP_URL": f"smtp://ana%40example.com:p%2Fss@{address}"}) as stack:
            await stack.say("vendas", "quero falar com um atendente", phone=new_phone())

            async def alerts():
                return (await stack.api.get("/api/admin/alerts")).json()["items"]

            assert "refused the login" in (await eventually(alerts))[0]["detail"]
            assert not inbox.mails
            inbox.password = b"p/ss"
            [mail] = await eventually(lambda: inbox.mails)
    assert mail.rcpt_tos == ["comercial@example.com"]


async def test_a_mail_is_given_up_after_a_day(start_stack):
    with server(auth_require_tls=False) as (inbox, address):
        inbox.password = b"changed"
        async with start_stack(env={"PROSA_SMTP_URL": f"smtp://ana%40example.com:p%2Fss@{address}"}) as stack:
            answer = await stack.say("vendas", "quero falar com um atendente", phone=(phone := new_phone()))
            workflow_id = (await stack.session(answer["session_id"]))["workflow_id"]
            context, contact = workflow_id.split(":")
            conversation = ConversationId(context=context, contact=contact)
            store = ConversationStore(table := open_table(stack.env["PROSA_STORE_URL"]))

            async def held():
                return [job for job in (await store.load(conversation)).pending if job.kind == "notify"]

            async def is_given_up():
                return not await held()

            [job] = await held()
            job.at = datetime.now(UTC) - timedelta(hours=25)
            await table.transact([store.put_job(conversation, job)])
            # The workflow holds its own copy of the job, and a new run reads the store's.
            await stack.temporal.get_workflow_handle(workflow_id).terminate()
            await stack.say("vendas", "alguém?", phone=phone)
            await eventually(is_given_up)
            await table.close()
    assert not inbox.mails
