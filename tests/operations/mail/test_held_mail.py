"""Mail waits while an admin mends the account."""

import pytest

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
