"""How often each sender writes, counted in this process so that no webhook waits on Redis."""

import time
from collections import Counter

from domain.errors import TooMany

# Temporal ends a workflow whose history passes 50 MB, so a long message counts as several.
CHARACTERS_A_MESSAGE = 1000


class SenderRate:
    def __init__(self, per_minute: int) -> None:
        self._limit = per_minute
        self._minute = 0
        self._counts = Counter[str]()

    def count(self, contact: str, characters: int = 0) -> None:
        minute, second = divmod(int(time.time()), 60)
        if minute != self._minute:
            self._minute, self._counts = minute, Counter()
        if self._counts[contact] >= self._limit:
            detail = f"A sender may write {self._limit} messages a minute."
            raise TooMany("too_many_messages", detail, retry_after=60 - second)
        self._counts[contact] += 1 + characters // CHARACTERS_A_MESSAGE
