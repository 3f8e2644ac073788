"""What to do about a send that did not plainly succeed."""

from dataclasses import dataclass
from enum import StrEnum


class Remedy(StrEnum):
    # Not sent, and it may work later.
    RETRY = "retry"
    # Not sent, and this message never will be.
    GIVE_UP = "give_up"
    # Not sent, and no message will be until a person mends the account.
    ALERT = "alert"
    # Perhaps sent: the answer was lost.
    SETTLE = "settle"


@dataclass(frozen=True, slots=True)
class Failure:
    remedy: Remedy
    # In our words: a provider's own may quote the recipient or the text.
    reason: str
    # Each wait is this many times the one before.
    backoff: int = 2


_LONGEST_WAIT = 300


def wait_after(failure: Failure, failures: int) -> float:
    return float(min(failure.backoff ** (failures - 1), _LONGEST_WAIT))
