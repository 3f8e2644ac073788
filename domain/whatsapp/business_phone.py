"""Telling a person at the business phone from the phone's own greeting and away message.

No provider says which is which. A text is a person's unless there is evidence against it.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from domain.languages.signals import is_away_message, statements
from domain.messages import Inbound
from domain.session import Session

# The phone greets someone who writes after a silence, and does so within this time.
SILENCE = timedelta(minutes=1)
# The Business app often starts its automatic texts with this invisible character, which nobody types.
LEFT_TO_RIGHT = "\u200e"
# Staff say "Bom dia" and "Só um momento" to everybody.
SHORTEST_GREETING = 20


def stepping_in(batch: Sequence[Inbound], session: Session | None) -> list[Inbound]:
    """The batch's messages that a person typed on the business phone."""
    cue = returned_at(batch, session)
    return [inbound for inbound in batch if inbound.kind == "staff" and not _is_automatic(inbound, cue)]


def returned_at(batch: Sequence[Inbound], session: Session | None) -> datetime | None:
    """The provider's time for the customer's latest message that followed a silence."""
    first = next((inbound.sent_at for inbound in batch if inbound.kind == "message"), None)
    if session is None or session.customer_spoke_at is None or (first and not session.is_open):
        return first
    return first if first and first - session.customer_spoke_at >= SILENCE else session.customer_returned_at


def may_be_a_greeting(staff: Inbound) -> bool:
    """Whether its having gone to other contacts would count as evidence."""
    return not staff.media and len(staff.text.strip()) >= SHORTEST_GREETING


def _is_automatic(staff: Inbound, cue: datetime | None) -> bool:
    if staff.media:
        return False
    # Later in a conversation, a text that others got too is a quick reply that somebody picked.
    greets = bool(staff.automatic and staff.sent_at and cue and abs(staff.sent_at - cue) < SILENCE)
    # A person, too, thanks and asks "Como posso ajudar?".
    return greets or staff.text.startswith(LEFT_TO_RIGHT) or is_away_message(statements(staff.text))
