"""The business's systems and databases. Their addresses and headers may be secret, so no error quotes one."""

from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

import pydantic
from pydantic import field_validator, model_validator

from domain.playbook.validation import Authored, OneOrMore, Text, matching, problem

Timeout = Annotated[float, pydantic.Field(gt=0, le=60)]
Header = Annotated[str, matching(r"[A-Za-z0-9_-]+", "a header's name")]


class System(Authored):
    """An HTTP API that steps may call. `${NAME}` reads the environment."""

    url: Text = pydantic.Field(repr=False)
    """Its address, which each step's path is added to."""
    headers: dict[Header, Text] = pydantic.Field(default={}, repr=False)
    """Sent with every request, such as `Authorization: "Bearer ${TOKEN}"`."""
    timeout: Timeout = 10.0
    """Seconds to wait for an answer."""
    idempotent: bool = False
    """Whether it does a write only once for each `Idempotency-Key`, so that one in doubt may be repeated."""
    dev: Text | None = None
    """A Python file beside the playbook that plays this system. `prosa dev` runs it if `url` is local."""

    @field_validator("url")
    @classmethod
    def _is_an_address(cls, url: str) -> str:
        if not is_address(url):
            raise ValueError("url: must be an http:// or https:// address")
        return url

    @field_validator("headers")
    @classmethod
    def _are_one_line(cls, headers: dict[str, str]) -> dict[str, str]:
        for name, value in headers.items():
            if not (value.isascii() and value.isprintable()):
                raise problem(f"the header {name} must be one line of unaccented text", name)
        return headers


class Database(Authored):
    """Tables that query steps, and a private assistant's model, may read."""

    files: OneOrMore[Text] = ()
    """Spreadsheets beside the playbook: a table for each file or sheet, named after it."""
    url: Text | None = pydantic.Field(default=None, repr=False)
    """Instead, a server's address, such as `${ERP_DATABASE_URL}`."""
    tables: OneOrMore[Text] = ()
    """The tables that a model may be asked about. Of `files`, all unless some are listed."""
    locale: Literal["pt-BR", "en-GB", "en-US"] | None = None
    """How the files write numbers and dates, where their cells leave it open, as 1.234 and 01/02/2026 do."""
    text: OneOrMore[Text] = ()
    """Columns of the files to keep as text, though they look like numbers or dates."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.files) == bool(self.url):
            raise problem("a database needs either `files` or `url`")
        if self.url and not self.url.startswith(("postgres", "mysql", "mariadb", "sqlite")):
            raise problem("its url must begin with postgresql://, mysql:// or sqlite:///", "url")
        return self


def is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return (
            parts.scheme in ("http", "https")
            and bool(parts.hostname)
            and parts.port != 0
            and url.isprintable()
        )
    except ValueError:
        return False
