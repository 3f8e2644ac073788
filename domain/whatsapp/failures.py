"""What to do about a send that did not plainly succeed."""

from dataclasses import dataclass
from enum import StrEnum


class Remedy(StrEnum):
    # Not sent, and it may work later.
    RETRY = "retry"
    # Not sent, and this message never will be.
    GIVE_UP = "give_up"
    # Not sent, and no message will be until a person mends the account.
    HOLD = "hold"
    # Perhaps sent: the answer was lost.
    SETTLE = "settle"


@dataclass(frozen=True, slots=True)
class Failure:
    remedy: Remedy
    # In our words: a provider's own may quote the recipient or the text.
    reason: str
    # Each wait is this many times the one before.
    backoff: int = 2
    # The person has told WhatsApp that they want no marketing from this business.
    opted_out: bool = False


_LONGEST_WAIT = 300
# Whoever mends the account then sees the held messages go within a minute.
_LONGEST_HOLD = 45


def wait_after(failure: Failure, failures: int) -> float:
    longest = _LONGEST_HOLD if failure.remedy is Remedy.HOLD else _LONGEST_WAIT
    return float(min(failure.backoff ** min(failures - 1, 10), longest))
