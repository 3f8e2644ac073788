"""The activity that sends scheduled messages. Its name is in recorded histories, so it never changes."""

from dataclasses import dataclass

from temporalio import activity

from activities.services.outreach.dispatching import Dispatching
from domain.outreach.message import Dispatched


@dataclass
class OutreachActivities:
    dispatching: Dispatching

    @activity.defn(name="dispatch_outreach")
    async def dispatch_outreach(self, line: str) -> Dispatched:
        return await self.dispatching.send_due(line)
