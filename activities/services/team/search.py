"""Finding a person, and all of their sessions."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from activities.adapters.store.contacts import Contacts
from activities.adapters.store.conversation.sessions import Cursors, Sessions
from activities.config import Config
from activities.services.access.directory import Directory
from activities.services.team.sessions import SessionReader
from domain.playbook.model import Playbook
from domain.session import ConversationId, Session
from domain.team.filters import SessionFilter
from domain.team.operators import Operator
from domain.team.search import Fit, Query

CANDIDATES = 100
KEYS = 250
MOST_PAGES = 20
MOST_USERS = 20
# So many of the people found are also looked for in the reader's other contexts.
ACROSS_CONTEXTS = 5

# A contact, and the directory user that they wrote as. A handset may pass from one user to another.
_Person = tuple[str, str | None]


@dataclass
class Search:
    config: Config
    contacts: Contacts
    directory: Directory
    reader: SessionReader
    sessions: Sessions

    async def find(
        self,
        operator: Operator,
        playbooks: Mapping[str, Playbook],
        text: str,
        wanted: SessionFilter,
        limit: int,
    ) -> list[Session]:
        """Open sessions first. Whoever has the very words hides those whose name only starts like them."""
        query = Query(text.strip(), self.config.default_region)
        ways = (
            self._of_users(playbooks, query),
            self._by_term(playbooks, query, limit),
            self._by_name(playbooks, query, limit),
        )
        fits = [each for way in await asyncio.gather(*ways) for each in way]
        best = max((fit for fit, _ in fits), default=Fit.NONE)
        matches = [session for fit, session in fits if fit is best]
        matches.sort(key=lambda session: session.updated_at, reverse=True)
        found = {each.id: each for each in [*matches, *await self._others(playbooks, matches, limit)]}
        sessions = list(filter(wanted.admits, self.reader.visible(operator, list(found.values()))))
        sessions.sort(key=lambda each: (each.is_open, each.updated_at), reverse=True)
        return await self.reader.identified(sessions[:limit])

    async def _by_term(
        self, playbooks: Mapping[str, Playbook], query: Query, limit: int
    ) -> list[tuple[Fit, Session]]:
        fits: list[tuple[Fit, Session]] = []
        cursor = None
        for _ in range(MOST_PAGES if query.term[1:] else 0):
            sessions, cursor = await self.sessions.matching(query.term, limit=CANDIDATES, cursor=cursor)
            fits += _judged(playbooks, query, sessions)
            if not cursor or len(fits) >= limit:
                break
        return fits

    async def _by_name(
        self, playbooks: Mapping[str, Playbook], query: Query, limit: int
    ) -> list[tuple[Fit, Session]]:
        """It reads by two words in step. Each list holds every match, so the shorter ends the search."""
        fits: dict[str, tuple[Fit, Session]] = {}
        cursors: list[Cursors | None] = [None for _ in query.words]
        size = CANDIDATES if len(cursors) == 1 else KEYS
        for _ in range(MOST_PAGES if cursors else 0):
            pages = await asyncio.gather(
                *(self.sessions.named(*each, size) for each in zip(query.words, cursors, strict=True))
            )
            ids = [id for named, _ in pages for id, name in named if query.may_fit(name) and id not in fits]
            sessions = await self.sessions.get_many(ids)
            fits |= {session.id: (fit, session) for fit, session in _judged(playbooks, query, sessions)}
            cursors = [left for _, left in pages]
            if not all(cursors) or len(fits) >= limit:
                break
        return list(fits.values())

    async def _of_users(self, playbooks: Mapping[str, Playbook], query: Query) -> list[tuple[Fit, Session]]:
        """A paired sender's messages need not carry the name or address that the directory knows them by."""
        private = [id for id, playbook in playbooks.items() if playbook.is_private]
        users = await self.directory.search(query.text, MOST_USERS) if private and query.text[1:] else []
        contacts = await asyncio.gather(*(self.contacts.of_user(user.id) for user in users))
        places = [
            ConversationId(context=id, contact=each) for own in contacts for each in own for id in private
        ]
        latest = await asyncio.gather(*(self._latest(place, 10) for place in places))
        return _judged(
            playbooks, query, await self.reader.identified([each for own in latest for each in own])
        )

    async def _others(
        self, playbooks: Mapping[str, Playbook], matches: list[Session], limit: int
    ) -> list[Session]:
        """A returning customer does not give their name again, so most of their sessions have no term."""
        people: dict[_Person, None] = {(each.conversation.contact, each.user): None for each in matches}
        places = dict.fromkeys(each.conversation for each in matches)
        elsewhere = [
            ConversationId(context=id, contact=contact)
            for contact, _ in list(people)[:ACROSS_CONTEXTS]
            for id in playbooks
        ]
        others = await self.sessions.open_in([*places, *elsewhere])
        nearest = list(dict.fromkeys([*elsewhere, *list(places)[:limit]]))
        while nearest and len(others) < 2 * limit:
            batch, nearest = nearest[:ACROSS_CONTEXTS], nearest[ACROSS_CONTEXTS:]
            for sessions in await asyncio.gather(*(self._latest(place, limit) for place in batch)):
                others += sessions
        return [each for each in others if (each.conversation.contact, each.user) in people]

    async def _latest(self, conversation: ConversationId, limit: int) -> list[Session]:
        return (await self.sessions.of_conversation(conversation, limit=min(limit, 1000), descending=True))[0]


def _judged(
    playbooks: Mapping[str, Playbook], query: Query, sessions: list[Session]
) -> list[tuple[Fit, Session]]:
    within = ((playbooks[id], each) for each in sessions if (id := each.conversation.context) in playbooks)
    return [(fit, session) for playbook, session in within if (fit := query.fit(playbook, session))]
