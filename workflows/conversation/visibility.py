"""What Temporal's UI shows of a conversation: search attributes and current details."""

from temporalio import workflow

from activities.search_attributes import HANDOFF_REASON, OWNER, STATE
from domain.conversation.payloads import ConversationStatus


def show(status: ConversationStatus) -> None:
    """An upsert costs the server as much as half a turn, so only what changed is sent."""
    shown = workflow.info().typed_search_attributes
    values = {STATE: status.state, OWNER: status.owner, HANDOFF_REASON: status.handoff_reason}
    updates = [
        key.value_set(str(value)) if value else key.value_unset()
        for key, value in values.items()
        if shown.get(key) != value
    ]
    if updates:
        workflow.upsert_search_attributes(updates)
    workflow.set_current_details(_details(status))


def _details(status: ConversationStatus) -> str:
    deadline = status.deadline
    facts = {
        "State": "waiting to pair" if status.pairing else status.state,
        "Session": status.session_id,
        "Asking for": status.asking,
        "Handoff reason": status.handoff_reason,
        "Notifications": status.notifications,
        "Owner": status.owner,
        "Next deadline": deadline and f"{deadline.kind}, {deadline.at:%Y-%m-%d %H:%M:%S} UTC",
    }
    return "\n".join(f"- **{name}:** `{value}`" for name, value in facts.items() if value)
