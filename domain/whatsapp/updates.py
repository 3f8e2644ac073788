"""What a WhatsApp webhook tells besides messages."""

from dataclasses import dataclass

from domain.messages import Delivery, Inbound, Sender
from domain.whatsapp.failures import Failure


@dataclass(frozen=True, slots=True)
class StatusUpdate:
    """How far one of our sends got."""

    # The keyed hash of the provider's id for it.
    key: str
    delivery: Delivery
    # Our own name for the send, which only Meta hands back.
    reference: str | None = None
    failure: Failure | None = None


@dataclass(frozen=True, slots=True)
class Echo:
    """Evolution's word that it sent something through its API, for us or for another program."""

    key: str
    to: Sender
    text: str


@dataclass(frozen=True, slots=True)
class NumberChange:
    key: str
    before: Sender
    after: Sender


WebhookUpdate = Inbound | StatusUpdate | Echo | NumberChange
