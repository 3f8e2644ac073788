"""Answering a user's free question from the tables that their contexts list."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from typing import cast
from uuid import NAMESPACE_URL, uuid5

from activities.adapters.databases.engines import SPARE_SECONDS, Engines
from activities.adapters.media import MediaStore
from activities.services.databases.databases import Databases
from activities.services.databases.inquiry import Inquiry, Try, Writer, listed_by
from activities.services.knowledge.base import KnowledgeBase
from activities.services.reports.files import as_xlsx
from domain.conversation.payloads import Note, Turn
from domain.databases.questions import is_about_data
from domain.databases.saying import is_long, said, title_of
from domain.databases.tables import QueryFailed, Rows
from domain.files import media_for
from domain.knowledge.results import Found, SearchResult
from domain.messages import Media, Message
from domain.playbook.model import Playbook
from domain.reports.leads import Cell

LONGEST_NOTE = 5000


@dataclass
class DataAnswer:
    # Empty if the tables do not hold it, or if it `failed`.
    result: SearchResult = field(default_factory=SearchResult)
    failed: bool = False
    files: list[Media] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


@dataclass
class DataAnswers:
    databases: Databases
    engines: Engines
    knowledge: KnowledgeBase
    media: MediaStore

    @property
    def seconds(self) -> float:
        """What an answer may take beyond the model's time, which runs on during a first query."""
        return self.engines.config.query_timeout_seconds + SPARE_SECONDS

    def would_answer(self, usable: Sequence[Playbook], question: str, found: SearchResult) -> bool:
        """Whether the question looks like one for the databases, with no model to ask."""
        tables = [
            it for each in usable for key in listed_by(each) for it in self.engines.known_tables(each, key)
        ]
        return is_about_data(question, found, tables, usable[0].language)

    async def answer(
        self, usable: Sequence[Playbook], turn: Turn, question: str, history: Sequence[Message], write: Writer
    ) -> DataAnswer:
        """`usable` are the user's contexts, and the first is the one that they write to."""
        playbook = usable[0]
        inquiry, is_whole = await self._inquiry(usable)
        tries = await inquiry.ask(write, question, history, turn.at) if inquiry.bases else None
        if not tries:
            return DataAnswer(failed=tries is None or not is_whole)
        last, notes = tries[-1], [_note(each, playbook) for each in tries]
        if last.base and last.failure and last.failure.is_passing:
            await self.databases.alert(inquiry.lister_of(last.base), last.base.key, last.failure)
        if not (last.base and last.rows):
            return DataAnswer(failed=True, notes=notes)
        counted = playbook.say("data_counted", database=last.base.key, counted=last.counted)
        found = Found(text=f"{said(last.rows, playbook)}\n{counted}")
        if (lister := inquiry.lister_of(last.base)) is not playbook:
            found = found.model_copy(update={"context_id": lister.id, "context_name": lister.name})
        files = (
            [await self._spreadsheet(last.rows, last.base.key, turn, playbook)] if is_long(last.rows) else []
        )
        return DataAnswer(SearchResult(passages=[found]), files=files, notes=notes)

    async def _inquiry(self, usable: Sequence[Playbook]) -> tuple[Inquiry, bool]:
        """With whether it has all of the databases. One that is down takes no other with it."""
        inquiry, is_whole = Inquiry(self.engines, usable[0]), True
        for lister in usable:
            for key in listed_by(lister):
                try:
                    await inquiry.add(lister, key, await self.knowledge.tables(lister.id))
                except QueryFailed as failure:
                    is_whole = False
                    await self.databases.alert(lister, key, failure)
        return inquiry, is_whole

    async def _spreadsheet(self, rows: Rows, name: str, turn: Turn, playbook: Playbook) -> Media:
        async def pages() -> AsyncIterator[Sequence[Sequence[Cell]]]:
            yield [list(map(title_of, rows.columns))]
            yield [[_cell(value, playbook) for value in row] for row in rows.values]

        data = b"".join([chunk async for chunk in as_xlsx(pages())])
        # An abandoned draft for the same message may still be writing its own.
        last = turn.said[-1]
        path = f"{turn.conversation.contact}/{uuid5(NAMESPACE_URL, f'rows:{last.key}:{last.drafts}').hex}"
        await self.media.put(path, data)
        return media_for(f"{name}.xlsx", len(data), path)


def _cell(value: object, playbook: Playbook) -> Cell:
    """A workbook knows no time zone, and shows a long code as 1.2E+11."""
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(playbook.zone).replace(tzinfo=None)
    is_kept = isinstance(value, float | Decimal | date) or (isinstance(value, int) and abs(value) < 10**11)
    is_kept |= value is None or (isinstance(value, time) and not value.tzinfo)
    return cast(Cell, value) if is_kept else str(value)


def _note(tried: Try, playbook: Playbook) -> Note:
    outcome = f"failed, as {tried.failure.cause}" if tried.failure else ""
    outcome = f"rows: {len(tried.rows.values)}" if tried.rows else outcome
    text = f"Query on {tried.base.key if tried.base else 'no database'} ({outcome}): {tried.sql}"
    return Note(text=text[:LONGEST_NOTE], drawn_from=tried.base.context if tried.base else playbook.id)
