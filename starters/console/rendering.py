"""Templates, in the reader's language, theme and time zone. They are written in English and translated."""

import re
import zlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, tzinfo
from functools import cache, lru_cache
from pathlib import Path
from typing import Self
from zoneinfo import ZoneInfo

import phonenumbers
from babel import dates, numbers
from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment
from jinja2.utils import urlize
from markupsafe import Markup

from domain.phrases import PHRASES
from domain.playbook.model import Language
from domain.team.assignment import MOST_CAPACITY
from starters.translation import locale_of, translated_templates

FOLDER = Path(__file__).parent
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Viewer:
    """What a browser's own cookies and headers ask for, and times and numbers written that way."""

    language: Language
    theme: str
    sound: bool
    zone: tzinfo
    now: datetime

    @classmethod
    def of(cls, request: Request) -> Self:
        cookies = request.cookies
        asked = cookies.get("prosa_language") or request.headers.get("Accept-Language", "")
        first_known = re.search(r"\b(pt|en)\b", asked)
        zone: tzinfo = UTC
        with suppress(KeyError, ValueError, OSError):
            zone = ZoneInfo(cookies.get("prosa_zone", "America/Sao_Paulo"))
        return cls(
            language="en" if first_known and first_known[0] == "en" else "pt-BR",
            theme=theme if (theme := cookies.get("prosa_theme", "")) in ("light", "dark") else "system",
            sound=cookies.get("prosa_sound") != "off",
            zone=zone,
            now=datetime.now(UTC),
        )

    @property
    def locale(self) -> str:
        return locale_of(self.language)

    def date_of(self, at: datetime) -> date:
        return at.astimezone(self.zone).date()

    def clock(self, at: datetime) -> str:
        return dates.format_time(at, "short", self.zone, self.locale)

    def day(self, at: datetime) -> str:
        return dates.format_date(self.date_of(at), "long", self.locale)

    def briefly(self, at: datetime) -> str:
        """Today's time, or another day's date."""
        day = self.date_of(at)
        return (
            self.clock(at) if day == self.date_of(self.now) else dates.format_date(day, "short", self.locale)
        )

    def when(self, at: datetime) -> str:
        is_today = self.date_of(at) == self.date_of(self.now)
        return self.clock(at) if is_today else f"{self.briefly(at)} {self.clock(at)}"

    def between(self, at: datetime) -> str:
        """How far from now, either way, to the minute."""
        seconds = abs((self.now - at).total_seconds())
        return "<1 min" if seconds < 60 else duration(seconds // 60 * 60)

    def number(self, count: float) -> str:
        return numbers.format_decimal(count, "#,##0.#", locale=self.locale)

    def elapsed(self, seconds: float) -> str:
        return f"{round(seconds * 1000)} ms" if seconds < 1 else f"{self.number(seconds)} s"

    def percent(self, share: float) -> str:
        return numbers.format_percent(share, locale=self.locale)

    def day_and_month(self, day: date) -> str:
        return dates.format_skeleton("MMMd", datetime.combine(day, time()), locale=self.locale)

    def weekdays(self, names: str) -> str:
        """A playbook's `mon-fri`."""
        local = dates.get_day_names("abbreviated", locale=self.locale)
        for number, english in dates.get_day_names("abbreviated", locale="en").items():
            names = names.replace(english.lower(), local[number].rstrip("."))
        return names


def duration(seconds: float | None) -> str:
    """In its largest unit and the next, with symbols that both languages share."""
    if seconds is None:
        return "–"
    left = round(seconds)
    parts: list[str] = []
    for unit, size in (("d", 86_400), ("h", 3600), ("min", 60), ("s", 1)):
        count, left = divmod(left, size)
        if count or parts:
            parts.append(f"{count} {unit}" if count else "")
    return " ".join(parts[:2]).strip() or "0 s"


@lru_cache(maxsize=4096)
def _phone(number: str) -> str:
    with suppress(phonenumbers.NumberParseException):
        return phonenumbers.format_number(
            phonenumbers.parse(number), phonenumbers.PhoneNumberFormat.INTERNATIONAL
        )
    return number


def _initials(name: str) -> str:
    letters = [word[0] for word in name.split() if word[0].isalpha()]
    return "".join(letters[:1] + letters[1:][-1:]).upper()


def _formatted(text: str, bold: bool) -> Markup:
    """With links that can be clicked. The bot also writes WhatsApp's *bold*."""
    pieces = re.split(r"(?<!\S)\*([^*\s][^*\n]*)\*", text) if bold else [text]
    linked = (urlize(piece, rel="noreferrer", target="_blank") for piece in pieces)
    return Markup("".join(f"<b>{piece}</b>" if place % 2 else piece for place, piece in enumerate(linked)))


@cache
def templates(language: Language) -> Environment:
    environment = translated_templates(FOLDER, language)
    environment.globals["scripts"] = sorted(path.name for path in (FOLDER / "static/scripts").iterdir())
    environment.globals["most_capacity"] = MOST_CAPACITY
    environment.filters |= {
        "duration": duration,
        "phone": _phone,
        "names": lambda things, attribute: {each.id: getattr(each, attribute) for each in things},
        "zip": zip,
        "initials": _initials,
        "formatted": _formatted,
        "hue": lambda text: zlib.crc32(text.encode()) % 6,
        "handoff_reason": lambda reason: PHRASES[f"reason_{reason}"][language],
    }
    return environment


def render(request: Request, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    viewer = Viewer.of(request)
    html = templates(viewer.language).get_template(template).render(viewer=viewer, **values)
    return HTMLResponse(html, status, HEADERS)
