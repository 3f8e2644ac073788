"""Who is told that a customer is waiting, and in which words."""

from datetime import datetime

from domain.conversation.jobs import Notify
from domain.dialogue.form import Form, topic_of
from domain.fields.stored import display
from domain.playbook.model import Playbook
from domain.session import Session
from domain.states import SessionState


def is_current(session: Session, job: Notify) -> bool:
    """A mail that was held up is dropped once the customer is no longer waiting."""
    if job.about == "handoff":
        return session.state is SessionState.HANDOFF_PENDING
    return session.is_open and session.unanswered_since is not None


def audience(playbook: Playbook, job: Notify, owner_address: str | None) -> list[str]:
    """First the owner (of a returning customer, the last one), then the team, then the second list."""
    owner = [owner_address] if owner_address else []
    if (owner and job.count == 1) or not playbook.handoff:
        return owner
    escalated = playbook.handoff.escalate if job.count - 1 > playbook.handoff.escalate_after else ()
    return list(dict.fromkeys([*owner, *playbook.handoff.notify, *escalated]))


def labelled_fields(playbook: Playbook, session: Session) -> list[tuple[str, str]]:
    """The answers as a person reads them. One whose field has left the playbook goes by its id."""
    topic, form = topic_of(playbook, session.progress.topic), Form(playbook, session.progress)
    rows = [(playbook.say("notice_topic"), topic.title)] if topic else []
    for id, value in session.progress.fields.items():
        field = form.field(id)
        rows.append((field.label, display(field, value, playbook)) if field else (id, str(value)))
    return rows


def notification_mail(
    playbook: Playbook, session: Session, job: Notify, link: str, now: datetime
) -> tuple[str, str]:
    """The mail's subject and text."""
    sender = session.sender
    since = session.unanswered_since or session.handoff_at or now
    phrase = "unanswered" if job.about == "unanswered" else "handoff" if job.count == 1 else "renotify"
    subject = playbook.say(
        f"notice_{phrase}",
        context=playbook.name,
        who=(sender.name or sender.phone or sender.email or playbook.say("notice_someone"))[:80],
        minutes=max(1, round((now - since).total_seconds() / 60)),
    )
    rows = labelled_fields(playbook, session)
    if address := sender.phone or sender.email:
        rows.insert(0, (playbook.say("notice_contact"), address))
    if job.about == "handoff" and session.handoff_reason:
        rows.insert(0, (playbook.say("notice_reason"), playbook.say(f"reason_{session.handoff_reason}")))
    facts = "\n".join(f"{label}: {value}" for label, value in rows)
    return subject, f"{subject}\n\n{facts}\n\n{playbook.say('notice_link', link=link)}\n"
