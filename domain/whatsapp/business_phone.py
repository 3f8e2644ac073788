"""Telling a person at the business phone from the phone's own greeting and away message.

No provider marks those, so their timing and the app's way of writing them must do.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from domain.messages import Inbound
from domain.session import Session

# The phone answers someone who writes after a silence, and does so sooner than a person could.
SILENCE = timedelta(minutes=1)
TOO_QUICK = timedelta(seconds=5)
# The Business app often starts its automatic texts with this invisible mark, which nobody types.
LEFT_TO_RIGHT_MARK = "\u200e"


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


def _is_automatic(staff: Inbound, cue: datetime | None) -> bool:
    is_too_quick = bool(staff.sent_at and cue and abs(staff.sent_at - cue) <= TOO_QUICK)
    return not staff.media and (is_too_quick or staff.text.startswith(LEFT_TO_RIGHT_MARK))
