"""What to do about a send that did not plainly succeed."""

from dataclasses import dataclass
from datetime import timedelta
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


KEEP_TRYING = timedelta(hours=24)
# With growing waits, about an hour.
_MOST_COPY_FAILURES = 20
_LONGEST_WAIT = 300
# Whoever mends the account then sees the held messages go within a minute.
_LONGEST_HOLD = 45


def wait_after(failure: Failure, failures: int) -> float:
    longest = _LONGEST_HOLD if failure.remedy is Remedy.HOLD else _LONGEST_WAIT
    return float(min(failure.backoff ** min(failures - 1, 10), longest))


def may_copy_again(failure: Failure, failures: int, waited: timedelta) -> bool:
    """A customer's file is held as long as a reply is. Otherwise it must not hold up their later files."""
    if failure.remedy is Remedy.HOLD:
        return waited < KEEP_TRYING
    return failure.remedy is not Remedy.GIVE_UP and failures <= _MOST_COPY_FAILURES
