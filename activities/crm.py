"""The activity that takes events to the CRM. Its name is in recorded histories, so it never changes."""

from dataclasses import dataclass

from temporalio import activity

from activities.services.crm.events import CrmEvents
from domain.session import ConversationId


@dataclass
class CrmActivities:
    events: CrmEvents

    @activity.defn(name="deliver_events")
    async def deliver_events(self, conversation: ConversationId) -> float | None:
        return await self.events.deliver(conversation)
