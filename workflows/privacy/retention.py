"""The passes that delete expired sessions, for as long as the workers have a retention period."""

from contextlib import suppress
from datetime import timedelta

from temporalio import workflow
from temporalio.exceptions import ActivityError

from activities.privacy import PrivacyActivities as Activities
from workflows.running import UNTIL_IT_WORKS

PASSES_PER_RUN = 50
# While the setting is rolled out, a pass may fall to a worker that does not have it yet.
UNSET_PASSES = 3


@workflow.defn(name="Retention")
class Retention:
    @workflow.run
    async def run(self, pause: float) -> None:
        passes = unset = 0
        while unset < UNSET_PASSES:
            if passes >= PASSES_PER_RUN and not unset:
                workflow.continue_as_new(pause)
            passes += 1
            # A bug costs one pass.
            with suppress(ActivityError):
                wanted = await workflow.execute_activity_method(
                    Activities.expire_sessions,
                    start_to_close_timeout=timedelta(hours=12),
                    heartbeat_timeout=timedelta(seconds=20),
                    retry_policy=UNTIL_IT_WORKS,
                    summary="Delete expired sessions",
                )
                pause, unset = (wanted, 0) if wanted else (pause, unset + 1)
            await workflow.sleep(pause)
