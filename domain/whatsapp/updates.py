"""What a WhatsApp webhook tells besides messages."""

from dataclasses import dataclass
from datetime import datetime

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
class MarketingPreference:
    """A person has stopped or resumed a business's marketing, in WhatsApp's own settings."""

    key: str
    sender: Sender
    wanted: bool
    sent_at: datetime | None


@dataclass(frozen=True, slots=True)
class NumberChange:
    key: str
    before: Sender
    after: Sender


WebhookUpdate = Inbound | StatusUpdate | MarketingPreference | NumberChange
