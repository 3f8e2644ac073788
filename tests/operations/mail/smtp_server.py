"""An SMTP server on loopback, which can ask for a login and refuse recipients."""

from contextlib import contextmanager

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from starters.dev.process import free_port


class Inbox:
    password = b"p/ss"

    def __init__(self, answer):
        self.answer, self.mails, self.logins = answer, [], []

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append(login)
        return AuthResult(success=tuple(login) == (b"ana@example.com", self.password), handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return f"{self.answer} <{address}>"

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(envelope)
        return "250 OK"


@contextmanager
def server(answer="250 OK", **options):
    inbox, port = Inbox(answer), free_port()
    controller = Controller(
        inbox, "127.0.0.1", port, server_hostname="localhost", authenticator=inbox.authenticate, **options
    )
    controller.start()
    try:
        yield inbox, f"127.0.0.1:{port}"
    finally:
        controller.stop()
