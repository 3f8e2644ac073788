"""A session as one story: its messages, and who did what between them."""

from activities.services.team.inbox import SessionDetails
from domain.conversation.commands import SYSTEM, AuditEntry
from domain.messages import Message
from domain.states import HandoffReason


def happenings(details: SessionDetails) -> list[AuditEntry]:
    """The audit trail, with the handoff and the close where they were nobody's command."""
    session, entries = details.session, list(details.audit)
    if session.handoff_at and session.handoff_reason not in (None, HandoffReason.OPERATOR):
        reason, at = session.handoff_reason, session.handoff_at
        entries.insert(0, AuditEntry(operator=SYSTEM, action="handoff", detail=reason, at=at))
    if session.closed_at and not any(entry.action in ("close", "force_close") for entry in entries):
        entries.append(
            AuditEntry(operator=SYSTEM, action="ended", detail=session.close_reason, at=session.closed_at)
        )
    return entries


def timeline(details: SessionDetails) -> list[Message | AuditEntry]:
    """What happened in the same commit as a message comes after it."""
    entries = happenings(details)
    if details.has_older_messages and details.messages:
        entries = [entry for entry in entries if entry.at >= details.messages[0].at]
    story: list[Message | AuditEntry] = []
    for message in details.messages:
        while entries and entries[0].at < message.at:
            story.append(entries.pop(0))
        story.append(message)
    return [*story, *entries]
