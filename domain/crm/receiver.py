"""Where events go: a playbook's `events`, or else PROSA_EVENTS_URL and PROSA_EVENTS_SECRET."""

import base64
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, field_validator

SECRET_BYTES = 16


class Receiver(BaseModel, frozen=True, extra="forbid", hide_input_in_errors=True):
    # An address may hold a token too.
    url: str = Field(repr=False, description="The address that gets this playbook's events.")
    secret: str = Field(repr=False, description="Signs each request: `whsec_` and base64.")

    @field_validator("url")
    @classmethod
    def _is_an_address(cls, url: str) -> str:
        try:
            parts = urlsplit(url)
            if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
                return url
        except ValueError:
            pass
        raise ValueError("must be an http:// or https:// address")

    @field_validator("secret")
    @classmethod
    def _is_a_key(cls, secret: str) -> str:
        if len(_decoded(secret)) < SECRET_BYTES:
            raise ValueError(
                f"must be `whsec_` and at least {SECRET_BYTES} bytes in base64. "
                'Make one with: echo "whsec_$(openssl rand -base64 32)"'
            )
        return secret

    @property
    def key(self) -> bytes:
        return _decoded(self.secret)


def _decoded(secret: str) -> bytes:
    encoded = secret.removeprefix("whsec_").rstrip("=")
    try:
        return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        return b""
