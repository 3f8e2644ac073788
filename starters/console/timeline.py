"""A session as one story: its messages, and who did what between them."""

from activities.services.team.threads import Chapter
from domain.conversation.commands import SYSTEM, AuditEntry
from domain.messages import Message
from domain.session import Session
from domain.states import HandoffReason


def happenings(session: Session, audit: list[AuditEntry]) -> list[AuditEntry]:
    """The audit trail, with the handoff and the close where they were nobody's command."""
    entries = list(audit)
    if session.handoff_at and session.handoff_reason not in (None, HandoffReason.OPERATOR):
        reason, at = session.handoff_reason, session.handoff_at
        entries.insert(0, AuditEntry(operator=SYSTEM, action="handoff", detail=reason, at=at))
    if session.closed_at and not any(entry.at == session.closed_at for entry in audit):
        entries.append(
            AuditEntry(operator=SYSTEM, action="ended", detail=session.close_reason, at=session.closed_at)
        )
    return sorted(entries, key=lambda entry: entry.at)


def timeline(chapter: Chapter) -> list[Message | AuditEntry]:
    """What happened in the same commit as a message comes after it."""
    entries, messages = happenings(chapter.session, chapter.audit), chapter.messages
    if messages and messages[0].id.position > 1:
        entries = [entry for entry in entries if entry.at >= messages[0].at]
    story: list[Message | AuditEntry] = []
    for message in messages:
        while entries and entries[0].at < message.at:
            story.append(entries.pop(0))
        story.append(message)
    return [*story, *entries]
