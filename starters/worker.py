"""The Temporal worker."""

from datetime import timedelta
from inspect import getmembers, ismethod

from temporalio.client import Client
from temporalio.worker import (
    FixedSizeSlotSupplier,
    PollerBehaviorSimpleMaximum,
    UnsandboxedWorkflowRunner,
    Worker,
    WorkerTuner,
)

from activities.config import Config
from activities.conversation import ConversationActivities
from activities.crm import CrmActivities
from activities.interceptor import ActivityPolicy
from activities.outreach import OutreachActivities
from activities.privacy import PrivacyActivities
from starters.task_slots import TaskSlots
from starters.wiring import Services
from workflows.conversation.workflow import Conversation
from workflows.crm import EventDelivery
from workflows.outreach import OutreachDispatch
from workflows.privacy.erasure import Erasure
from workflows.privacy.retention import Retention

WORKFLOWS = [Conversation, Erasure, Retention, EventDelivery, OutreachDispatch]
# Every public method of these is an activity.
ACTIVITIES: list[type] = [ConversationActivities, PrivacyActivities, CrmActivities, OutreachActivities]
# A task that finds no poller waiting costs the server a write, a read and a deletion.
POLLERS = PollerBehaviorSimpleMaximum(10)


def build_worker(services: Services) -> Worker:
    config = services[Config]
    return Worker(
        services[Client],
        task_queue=config.task_queue,
        workflows=WORKFLOWS,
        activities=[
            method
            for group in ACTIVITIES
            for name, method in getmembers(services[group], ismethod)
            if not name.startswith("_")
        ],
        interceptors=[ActivityPolicy()],
        # The sandbox would import the workflows again for every run. The tests replay them inside it.
        workflow_runner=UnsandboxedWorkflowRunner(),
        # Despite its name, this only runs workflow code on the event loop, and not in threads that a deadlock
        # detector watches. That spares a tenth of a turn's CPU, and the detector's false alarms under load.
        debug_mode=True,
        max_cached_workflows=config.cached_workflows,
        tuner=WorkerTuner.create_composite(
            # With no cache, one task would evict another during its local activity.
            workflow_supplier=TaskSlots() if config.cached_workflows else FixedSizeSlotSupplier(1),
            # Most activities only wait, for a model, a provider or a business's system.
            activity_supplier=FixedSizeSlotSupplier(1000),
            local_activity_supplier=FixedSizeSlotSupplier(1000),
            nexus_supplier=FixedSizeSlotSupplier(1),
        ),
        workflow_task_poller_behavior=POLLERS,
        activity_task_poller_behavior=POLLERS,
        # Fewer would leave new conversations waiting behind those that are under way.
        nonsticky_to_sticky_poll_ratio=0.5,
        # How long a conversation waits for the worker that has it cached, which may be dead.
        sticky_queue_schedule_to_start_timeout=timedelta(seconds=3),
        # A cancellation arrives with a heartbeat, which the SDK would hold back for most of its time-out.
        max_heartbeat_throttle_interval=timedelta(seconds=2),
        graceful_shutdown_timeout=timedelta(seconds=20),
    )
