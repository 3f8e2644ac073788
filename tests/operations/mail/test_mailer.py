import email
import email.policy
import ssl

import pytest
import trustme

from activities.adapters import mail
from activities.adapters.mail import Mail, Mailer
from domain.errors import Invalid, Unavailable
from starters.dev.process import free_port
from tests.operations.mail.smtp_server import server

SENDER = "Rede Forte <prosa@example.com>"
HELLO = Mail(["ana@example.com"], "Olá", "Tudo bem?")
LOGIN = "ana%40example.com:p%2Fss"

pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def certificate(authority, tmp_path, monkeypatch):
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))

    def issue(host="127.0.0.1", by=authority):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        by.issue_cert(host).configure_cert(context)
        return context

    return issue


async def test_a_mail_arrives_with_its_text_and_html(mailpit):
    to = ["mailer-1@example.com", "mailer-2@example.com"]
    await Mailer(mailpit.smtp_url, SENDER).send(Mail(to, "Ação 🎉", "Olá, João", "<p>Olá</p>"))
    for address in to:
        [got] = await mailpit.wait_for(address)
        assert (got.sender, got.subject) == ("prosa@example.com", "Ação 🎉")
        assert (got.text.strip(), got.html.strip()) == ("Olá, João", "<p>Olá</p>")


@pytest.mark.parametrize(
    ("scheme", "option"),
    [("smtp", "tls_context"), ("smtp+starttls", "tls_context"), ("smtps", "ssl_context")],
)
async def test_it_logs_in_over_tls(certificate, scheme, option):
    options = {option: certificate(), "auth_require_tls": scheme != "smtps", "auth_required": True}
    with server(**options) as (inbox, address):
        await Mailer(f"{scheme}://{LOGIN}@{address}", SENDER).send(HELLO)
        with pytest.raises(Unavailable, match="refused the login"):
            await Mailer(f"{scheme}://ana:wrong@{address}", SENDER).send(HELLO)
    assert len(inbox.mails) == 1


@pytest.mark.parametrize(("scheme", "option"), [("smtp", "tls_context"), ("smtps", "ssl_context")])
async def test_a_certificate_of_another_host_or_authority_is_refused(certificate, scheme, option):
    for wrong in (certificate(host="example.com"), certificate(by=trustme.CA())):
        with server(**{option: wrong}) as (inbox, address), pytest.raises(Unavailable, match="certificate"):
            await Mailer(f"{scheme}://{LOGIN}@{address}", SENDER).send(HELLO)
        assert not inbox.logins


async def test_a_password_goes_in_the_clear_to_loopback_only(monkeypatch):
    with server(auth_require_tls=False) as (inbox, address):
        await Mailer(f"smtp://{LOGIN}@{address}", SENDER).send(HELLO)
        monkeypatch.setattr(mail, "_is_loopback", lambda host: False)
        with pytest.raises(Unavailable, match="STARTTLS"):
            await Mailer(f"smtp://{LOGIN}@{address}", SENDER).send(HELLO)
    assert len(inbox.logins) == 1


@pytest.mark.parametrize(
    "subject", ["Oi\r\nBcc: eve@example.com", "=?utf-8?q?Oi=0D=0ABcc:_eve@example.com?="]
)
async def test_text_cannot_add_a_header_or_a_recipient(subject):
    with server() as (inbox, address):
        mailer = Mailer(f"smtp://{address}", SENDER)
        await mailer.send(Mail(["ana@example.com"], subject, "."))
        with pytest.raises(Invalid, match="recipients"):
            await mailer.send(Mail(["ana@example.com, eve@example.com"], "Oi", "."))
    [envelope] = inbox.mails
    assert envelope.rcpt_tos == ["ana@example.com"]
    assert "Bcc" not in email.message_from_bytes(envelope.content, policy=email.policy.default)


async def test_no_control_character_reaches_the_subject():
    with server() as (inbox, address):
        await Mailer(f"smtp://{address}", SENDER).send(
            Mail(["ana@example.com"], "Jo\x00ão\x1b[31m\x7f\x9b \u202eSilva", ".")
        )
    sent = email.message_from_bytes(inbox.mails[0].content, policy=email.policy.default)
    assert sent["Subject"] == "Jo ão [31m Silva"


@pytest.mark.parametrize(
    ("answer", "error"),
    [("450 Try later", Unavailable), ("530 Log in first", Unavailable), ("550 No such user", Invalid)],
)
async def test_a_refusal_says_whether_to_retry_and_names_nobody(answer, error):
    with server(answer) as (_, address), pytest.raises(error, match=answer[:3]) as refusal:
        await Mailer(f"smtp://{address}", SENDER).send(HELLO)
    assert "ana@" not in str(refusal.value)


async def test_a_server_that_is_down_is_an_outage():
    with pytest.raises(Unavailable):
        await Mailer(f"smtp://127.0.0.1:{free_port()}", SENDER).send(HELLO)


@pytest.mark.parametrize("url", ["", "localhost:25", "http://localhost", "smtp://ana:p/ss@localhost"])
async def test_a_missing_or_malformed_url_names_the_setting(url):
    with pytest.raises(Unavailable if url else Invalid, match="PROSA_SMTP_URL"):
        await Mailer(url, SENDER).send(HELLO)
