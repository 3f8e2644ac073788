"""Confirmed leads, and the first messages that needed the menu, as rows."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial

from activities.adapters.store.conversation.session_items import stamp
from activities.adapters.store.conversation.sessions import Listing, Sessions
from activities.services.reports.files import Pages
from activities.services.team.sessions import SessionReader
from domain.playbook.model import Language, Playbook
from domain.reports.leads import LeadSheet, in_language
from domain.reports.periods import Period
from domain.session import Session
from domain.team.filters import facet


def bounds(playbook: Playbook, period: Period | None) -> tuple[str, str]:
    """The period, as an index by time is asked for it."""
    if period is None:
        return "0", "~"
    start, end = period.moments(playbook, datetime.now(UTC))
    return stamp(start), stamp(end - timedelta.resolution)


@dataclass
class Exports:
    reader: SessionReader
    sessions: Sessions

    async def leads(
        self, playbooks: Sequence[Playbook], period: Period | None, language: Language | None
    ) -> Pages:
        """Sessions whose customer accepted the summary in the period, a context at a time."""
        sheet = LeadSheet(playbooks, language)
        yield [sheet.header]
        for playbook in playbooks:
            shown = in_language(playbook, language)
            async for sessions in _pages(
                partial(self.sessions.leads, playbook.id, between=bounds(playbook, period))
            ):
                yield [sheet.row(shown, each) for each in await self.reader.identified(sessions)]

    async def menu_picks(self, playbooks: Sequence[Playbook], period: Period | None) -> Pages:
        """In the format that `prosa evaluate` takes."""
        yield [["text", "topic"]]
        for playbook in playbooks:
            read = partial(
                self.sessions.with_facet, facet("missed", playbook.id), between=bounds(playbook, period)
            )
            async for sessions in _pages(read):
                yield [
                    [each.progress.missed, each.progress.topic]
                    for each in sessions
                    if playbook.topic(each.progress.topic)
                ]


async def _pages(read: Callable[..., Awaitable[Listing]]) -> AsyncIterator[list[Session]]:
    cursor = None
    while True:
        sessions, cursor = await read(cursor=cursor)
        yield sessions
        if not cursor:
            return
