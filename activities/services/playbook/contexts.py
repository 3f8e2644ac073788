"""Every context: those with a playbook file, and those that users' payloads have named."""

from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import ValidationError

from activities.adapters.playbook.folder import Playbooks
from activities.adapters.store.playbook import ContextStore
from activities.adapters.store.team.outlines import Outlines
from domain.access.users import Context
from domain.playbook.model import Playbook
from domain.session import ConversationId


@dataclass
class Contexts:
    outlines: Outlines
    playbooks: Playbooks
    store: ContextStore

    def __post_init__(self) -> None:
        # A stored context is never changed or removed, so what was read once stays true.
        self._made: dict[str, Playbook] = {}

    async def playbook_of(self, conversation: ConversationId) -> Playbook:
        """A context whose playbook was removed goes on with its outline, which admits no stranger."""
        return await self.playbook_for(conversation.context) or await self.outlines.get(conversation.context)

    async def playbook_for(self, context_id: str) -> Playbook | None:
        if playbook := self.playbooks.get(context_id) or self._made.get(context_id):
            return playbook
        try:
            Context(id=context_id)
        except ValidationError:
            return None
        context = await self.store.get(context_id)
        return self._made_from(context) if context else None

    async def all_playbooks(self) -> list[Playbook]:
        """By id. A playbook file takes the place of a stored context with its id."""
        stored = [self._made_from(context) for context in await self.store.all()]
        by_id = {playbook.id: playbook for playbook in (*stored, *self.playbooks.all())}
        return [by_id[id] for id in sorted(by_id)]

    async def register(self, contexts: Iterable[Context]) -> None:
        """Add those that are not yet known."""
        for context in contexts:
            if not await self.playbook_for(context.id):
                await self.store.add(context)

    def _made_from(self, context: Context) -> Playbook:
        if context.id not in self._made:
            self._made[context.id] = context.as_playbook()
        return self._made[context.id]
