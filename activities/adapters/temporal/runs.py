"""The runs that Temporal keeps of a conversation, and of the delivery of its events."""

from collections.abc import Iterable
from datetime import datetime

from temporalio.api.common.v1 import WorkflowExecution
from temporalio.api.workflowservice.v1 import DeleteWorkflowExecutionRequest
from temporalio.client import Client, WorkflowExecutionStatus
from temporalio.service import RPCError, RPCStatusCode

from activities.adapters.temporal.conversations import RPC_TIMEOUT, reaching_temporal
from domain.crm.events import delivery_id
from domain.session import ConversationId

IDS_A_QUERY = 100


async def is_running(client: Client, workflow_id: str) -> bool:
    with reaching_temporal():
        try:
            run = await client.get_workflow_handle(workflow_id).describe(rpc_timeout=RPC_TIMEOUT)
        except RPCError as error:
            if error.status is not RPCStatusCode.NOT_FOUND:
                raise
            return False
    return run.status in (WorkflowExecutionStatus.RUNNING, WorkflowExecutionStatus.CONTINUED_AS_NEW)


async def delete_runs(
    client: Client, conversations: Iterable[ConversationId], *, before: datetime | None = None
) -> set[str]:
    """Have Temporal delete each run, since deleting by workflow id would leave the earlier ones readable.

    With `before`, only those that started earlier, and none that is still running. Temporal deletes in its
    own time, so this returns the ids of the workflows of which it still lists such a run.
    """
    workflow_ids = [id for each in conversations for id in (str(each), delivery_id(each))]
    listed = set()
    with reaching_temporal():
        for start in range(0, len(workflow_ids), IDS_A_QUERY):
            ids = ", ".join(f"'{id}'" for id in workflow_ids[start : start + IDS_A_QUERY])
            async for run in client.list_workflows(f"WorkflowId IN ({ids})"):
                if before is None or run.start_time < before:
                    listed.add(run.id)
                    if before is None or run.close_time:
                        await _delete(client, WorkflowExecution(workflow_id=run.id, run_id=run.run_id))
    return listed


async def _delete(client: Client, run: WorkflowExecution) -> None:
    request = DeleteWorkflowExecutionRequest(namespace=client.namespace, workflow_execution=run)
    try:
        await client.workflow_service.delete_workflow_execution(request, retry=True)
    except RPCError as error:
        if error.status is not RPCStatusCode.NOT_FOUND:
            raise
