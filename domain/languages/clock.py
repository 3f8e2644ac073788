"""Times of day as people give them: "14h30", "às 2", "duas e meia da tarde", "quarter past nine"."""

from collections.abc import Iterator
from typing import NamedTuple

from domain.languages.numerals import matches_in
from domain.languages.parsing import Clause, ParsedText, Word

# Any of these groups makes a number a time.
_TELLING = {"lead", "mark", "period", "am", "pm", "noon", "midnight", "to"}
_DAY = 24 * 60


class TimeOfDay(NamedTuple):
    # In minutes from midnight, the likelier first: "às 2" is 14:00 or 02:00. Empty if there is no such time.
    readings: list[int]
    words: list[Word]


def times_in(clause: Clause, message: ParsedText, *, bare: bool = False) -> Iterator[TimeOfDay]:
    """With `bare`, a number with nothing to show that it is a time counts too."""
    periods = message.lexicon.times.periods
    for parts, words in matches_in(clause, message, message.lexicon.clock_patterns):
        if (bare or not _TELLING.isdisjoint(parts)) and "duration" not in parts:
            near = [word for word in words if word.text in periods] or clause.words
            spans = [periods[word.text] for word in near if word.text in periods and not word.cue]
            readings = _readings(parts)
            yield TimeOfDay(within(readings, spans) or readings, words)


def within(readings: list[int], spans: list[tuple[int, int]]) -> list[int]:
    """Those that fall in any of these spans of hours."""
    return [minute for minute in readings if any(start <= minute // 60 < end for start, end in spans)]


def _readings(parts: dict[str, str]) -> list[int]:
    typed = parts.get("hour") or ("12" if "noon" in parts else "0")
    hour = int(typed)
    minute = int(parts.get("min") or parts.get("few") or 30 * ("half" in parts) + 15 * ("quarter" in parts))
    if hour > 24 or minute > 59 or (hour > 12 and "am" in parts):
        return []
    if "am" in parts or "pm" in parts:
        hours = [hour % 12 + 12 * ("pm" in parts)]
    elif hour > 12 or typed.startswith("0") or "noon" in parts:
        hours = [hour]
    else:
        # Few businesses mean the small hours.
        hours = [hour + 12, hour] if hour < 7 else [hour, hour + 12]
    early = int(parts.get("to", 15 * ("quarter_to" in parts)))
    return [(hour * 60 + minute - early) % _DAY for hour in hours]
