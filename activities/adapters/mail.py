"""Sending mail over SMTP."""

import asyncio
import ipaddress
import re
import ssl
from dataclasses import dataclass
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from functools import cached_property
from urllib.parse import unquote, urlsplit

import aiosmtplib

from domain.errors import Invalid, ProsaError, Unavailable

TIMEOUT_SECONDS = 15
# Control characters, and the marks that turn the direction of text round.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# The server asks for a login, or refuses one.
_LOGIN_CODES = (530, 534, 535, 538)
_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


@dataclass(frozen=True, slots=True)
class Mail:
    to: list[str]
    subject: str
    text: str
    html: str | None = None


class Mailer:
    """`smtp://` takes STARTTLS when offered, `smtp+starttls://` insists on it, `smtps://` is all TLS."""

    def __init__(self, smtp_url: str, sender: str) -> None:
        self._url = urlsplit(smtp_url)
        self._sender = sender

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return ssl.create_default_context()

    async def send(self, mail: Mail) -> None:
        """Succeeds if the server takes the mail for at least one recipient."""
        await self._connect(self._compose(mail))

    async def check(self) -> None:
        """Connect and log in, and send nothing."""
        await self._connect(None)

    async def _connect(self, message: EmailMessage | None) -> None:
        client = await asyncio.to_thread(self._client)
        try:
            async with client:
                if message:
                    await client.send_message(message)
        except (aiosmtplib.SMTPException, OSError) as error:
            # The server's own words often quote the recipient, and this error is logged.
            raise _explain(error) from None

    def _client(self) -> aiosmtplib.SMTP:
        url = self._url
        if not url.geturl():
            raise Invalid("smtp_unset", "No mail can be sent: PROSA_SMTP_URL is not set.")
        try:
            port = url.port or _PORTS[url.scheme]
        except (KeyError, ValueError):
            port = None
        if not (port and url.hostname and url.scheme in _PORTS):
            raise Unavailable(
                "bad_smtp_url",
                "PROSA_SMTP_URL must be smtp://, smtp+starttls:// or smtps://, then USER:PASSWORD@HOST:PORT, "
                "with any / ? or # in the password percent-encoded.",
            )
        start_tls = None
        if url.scheme == "smtps":
            start_tls = False
        elif url.scheme == "smtp+starttls" or (url.username and not _is_loopback(url.hostname)):
            start_tls = True
        return aiosmtplib.SMTP(
            hostname=url.hostname,
            port=port,
            username=unquote(url.username) if url.username else None,
            password=unquote(url.password or "") if url.username else None,
            # Left out, it is looked up in DNS for every mail.
            local_hostname=self._domain,
            use_tls=url.scheme == "smtps",
            start_tls=start_tls,
            tls_context=self._tls,
            timeout=TIMEOUT_SECONDS,
        )

    @property
    def _domain(self) -> str:
        return parseaddr(self._sender)[1].partition("@")[2] or "localhost"

    def _compose(self, mail: Mail) -> EmailMessage:
        if not mail.to or any(parseaddr(to)[1] != to or "@" not in to for to in mail.to):
            raise Invalid("bad_recipient", "A mail needs recipients, each one plain e-mail address.")
        message = EmailMessage()
        message["From"] = self._sender
        message["To"] = ", ".join(mail.to)
        message["Subject"] = _one_line(mail.subject)
        message["Date"] = formatdate(usegmt=True)
        message["Message-ID"] = make_msgid(domain=self._domain)
        message["Auto-Submitted"] = "auto-generated"
        message.set_content(mail.text, cte="quoted-printable")
        if mail.html:
            message.add_alternative(mail.html, subtype="html", cte="quoted-printable")
        return message


def _one_line(text: str) -> str:
    # The header parser would decode an encoded word in the text, line breaks and all.
    return " ".join(_UNPRINTABLE.sub(" ", text).replace("=?", "= ?").split())


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _explain(error: Exception) -> ProsaError:
    """Only a refusal of this one mail is final. What an admin can mend in the account is an outage."""
    if isinstance(error, aiosmtplib.SMTPRecipientsRefused):
        error = min(error.recipients, key=lambda refusal: refusal.code)
    if isinstance(error, aiosmtplib.SMTPResponseException):
        of_this_mail = isinstance(error, aiosmtplib.SMTPRecipientRefused | aiosmtplib.SMTPDataError)
        kind = (
            Invalid if of_this_mail and error.code >= 500 and error.code not in _LOGIN_CODES else Unavailable
        )
        what = {
            aiosmtplib.SMTPAuthenticationError: "the login",
            aiosmtplib.SMTPSenderRefused: "the sender (PROSA_MAIL_FROM)",
            aiosmtplib.SMTPRecipientRefused: "the recipient",
        }.get(type(error), "the mail")
        return kind("smtp_refused", f"The mail server refused {what} with code {error.code}.")
    if isinstance(error, ssl.SSLCertVerificationError) or isinstance(
        error.__cause__, ssl.SSLCertVerificationError
    ):
        return Unavailable("smtp_certificate", f"The mail server's certificate is not trusted: {error}")
    if isinstance(error, OSError):
        return Unavailable("smtp_unavailable", f"The mail server cannot be reached: {error}")
    return Unavailable("smtp_unsupported", f"The mail server lacks something that is needed: {error}")
