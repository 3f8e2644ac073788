"""Telling an auto-responder from a person, so that the bot and a machine never answer each other for ever.

Each round that gets nowhere adds suspicion. Progress, or something new at a person's pace, clears it.
"""

import re
import zlib
from datetime import datetime, timedelta

from pydantic import AwareDatetime

from domain.records import Record

QUIET_AT = 24
AWAY = LONG_REPEAT = 8
SHORT_REPEAT = 4
TOO_FAST = FILE = 3
# Two bots may never repeat themselves, and a curious person is answered time after time too.
TOO_FAST_BUT_ANSWERED = 1

# People repeat a word or two ("oi", "?"), and seldom a sentence.
SENTENCE = 20
CHARACTERS_A_SECOND = 10
TEXTS_REMEMBERED = 8
MEMORY = timedelta(hours=12)
# A machine writes only in answer, so a word that comes this long after the bot's last is a person's.
LONGEST_MACHINE_DELAY = timedelta(seconds=30)


class LoopWatch(Record, frozen=True):
    suspicion: int = 0
    # 16-bit checksums, too short to tell what was written.
    texts: tuple[int, ...] = ()
    answered_at: AwareDatetime | None = None

    @property
    def is_quiet(self) -> bool:
        return self.suspicion >= QUIET_AT

    def is_prompt(self, sent_at: datetime) -> bool:
        return bool(self.answered_at and sent_at - self.answered_at <= LONGEST_MACHINE_DELAY)

    def _came_too_fast(self, text: str, sent_at: datetime) -> bool:
        """Whether nobody could have typed it since the bot last spoke."""
        typing = timedelta(seconds=len(text) / CHARACTERS_A_SECOND)
        return len(text) >= SENTENCE and bool(self.answered_at and sent_at - self.answered_at < typing)

    def after(
        self,
        text: str,
        at: datetime,
        *,
        away: bool,
        progressed: bool,
        informed: bool = False,
        has_file: bool = False,
    ) -> "LoopWatch":
        """With one more round, sent `at`. `informed` says that the knowledge has an answer to it."""
        # A machine's texts often differ only in a time or a ticket's number.
        checksum = zlib.crc32(re.sub(r"\d+", "0", text).encode()) & 0xFFFF
        silence = at - self.answered_at if self.answered_at else MEMORY
        remembered = self.texts if silence < MEMORY else ()
        is_repeat = checksum in remembered
        if away:
            points = AWAY
        elif is_repeat and len(text) >= SENTENCE:
            points = TOO_FAST_BUT_ANSWERED if progressed and not self.is_quiet else LONG_REPEAT
        elif progressed or not self.is_prompt(at):
            points = 0
        elif has_file:
            points = FILE
        elif is_repeat:
            points = SHORT_REPEAT
        elif self._came_too_fast(text, at):
            points = TOO_FAST_BUT_ANSWERED if informed else TOO_FAST
        else:
            points = 0
        suspicion = min(self.suspicion + points, QUIET_AT) if points else 0
        texts = (checksum, *(other for other in remembered if other != checksum))[:TEXTS_REMEMBERED]
        return self.model_copy(update={"suspicion": suspicion, "texts": texts})

    def answered(self, at: datetime) -> "LoopWatch":
        return self.model_copy(update={"answered_at": at})
