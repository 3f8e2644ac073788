"""What each commit writes for the team: search terms, counters and workloads. It reads nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

from activities.adapters.store.conversation.session_items import index_terms
from activities.adapters.store.reports.counters import Counters
from activities.adapters.store.team.workloads import Workloads
from activities.adapters.table.port import Operation
from domain.conversation.change import Change
from domain.playbook.model import Playbook
from domain.team.search import new_terms


@dataclass
class Bookkeeping:
    counters: Counters
    workloads: Workloads

    def writes(self, playbook: Playbook, change: Change) -> Iterator[Operation]:
        yield from self.counters.count(playbook, change)
        yield from self.workloads.writes(change)
        for revision in change.revisions:
            terms = new_terms(playbook, revision.session)
            revision.session.terms += terms
            yield from index_terms(revision.session, terms)

    def standing(self, change: Change) -> list[Operation]:
        """The counts of open sessions, which one that is erased must leave too."""
        return [*self.counters.count_live(change), *self.workloads.writes(change)]
