"""The activities of erasure and retention. Their names are in recorded histories, so they never change."""

from dataclasses import dataclass

from temporalio import activity

from activities.services.privacy.erasure import Eraser
from activities.services.privacy.retention import Expiry
from domain.privacy.erasure import ErasurePlan, ErasureRequest


@dataclass
class PrivacyActivities:
    eraser: Eraser
    expiry: Expiry

    @activity.defn(name="cut_off")
    async def cut_off(self, request: ErasureRequest) -> ErasurePlan:
        return await self.eraser.cut_off(request)

    @activity.defn(name="sweep")
    async def sweep(self, plan: ErasurePlan) -> bool:
        return await self.eraser.sweep(plan)

    @activity.defn(name="delete_histories")
    async def delete_histories(self, plan: ErasurePlan) -> bool:
        return await self.eraser.delete_histories(plan)

    @activity.defn(name="expire_sessions")
    async def expire_sessions(self) -> float | None:
        return await self.expiry.expire()
