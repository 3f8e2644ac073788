"""Who is mailed about a customer, and in which words."""

from collections.abc import Sequence
from datetime import datetime

from domain.conversation.jobs import Notify
from domain.playbook.model import Playbook
from domain.session import Session
from domain.states import SessionState
from domain.team.customer import labelled_fields, name_of
from domain.team.operators import Account

# Playbooks override phrases by these keys.
_SUBJECTS = {
    "handoff": "notice_handoff",
    "unanswered": "notice_unanswered",
    "given": "mail_given",
    "taken": "mail_taken",
    "failed": "mail_failed",
}


def is_current(session: Session, job: Notify) -> bool:
    """A mail that was held up is dropped once what it says is no longer so."""
    match job.about:
        case "handoff":
            return session.state is SessionState.HANDOFF_PENDING
        case "unanswered":
            return session.is_open and session.unanswered_since is not None
        case "given":
            return session.is_open and session.owner == job.operator
        case "taken":
            return not session.is_open or session.owner != job.operator
        case "failed":
            return session.failed_reply is not None


def audience(playbook: Playbook, session: Session, job: Notify, accounts: Sequence[Account]) -> list[str]:
    """First the owner (of a returning customer, the last one), then the team, then the second list."""
    addresses = {each.name: each.email for each in accounts if each.email and each.can_answer(playbook.id)}
    team = playbook.teams.get(session.team or "")
    name = job.operator or session.owner
    # One who served the customer in another team is not the one to call.
    if not name and (not team or session.previous_owner in team.members):
        name = session.previous_owner
    person = [addresses[name]] if name in addresses else []
    if job.operator or (person and job.count == 1):
        return person
    handoff = playbook.handoff
    if session.owner and not handoff:
        return person
    members = [addresses[each] for each in team.members if each in addresses] if team else []
    listed = team.notify if team and team.notify else [*members, *(handoff.notify if handoff else ())]
    escalated = handoff.escalate if handoff and job.count - 1 > handoff.escalate_after else ()
    return list(dict.fromkeys([*person, *(listed or addresses.values()), *escalated]))


def notification_mail(
    playbook: Playbook, session: Session, job: Notify, link: str, now: datetime
) -> tuple[str, str]:
    """The mail's subject and text."""
    address = session.sender.phone or session.sender.email
    since = session.unanswered_since or session.handoff_at or now
    subject = playbook.say(
        "notice_renotify" if job.about == "handoff" and job.count > 1 else _SUBJECTS[job.about],
        context=playbook.name,
        who=(name_of(playbook, session) or address or playbook.say("notice_someone"))[:80],
        minutes=max(1, round((now - since).total_seconds() / 60)),
    )
    rows = labelled_fields(playbook, session)
    if address:
        rows.insert(0, (playbook.say("notice_contact"), address))
    if team := playbook.teams.get(session.team or ""):
        rows.insert(0, (playbook.say("mail_team"), team.title))
    if job.about == "handoff" and session.handoff_reason:
        rows.insert(0, (playbook.say("notice_reason"), playbook.say(f"reason_{session.handoff_reason}")))
    facts = "\n".join(f"{label}: {value}" for label, value in rows)
    return subject, f"{subject}\n\n{facts}\n\n{playbook.say('notice_link', link=link)}\n"
