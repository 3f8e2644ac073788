"""What the team's lists need in a change, and a workflow cannot fill in since it reads no playbook."""

from domain.conversation.change import Change
from domain.messages import Author, Channel, Delivery
from domain.playbook.model import Playbook

NO_EVENTS_URL = "Nothing delivers this: the contact came by the API, and no address for events is set."


def route_to_teams(playbook: Playbook, change: Change) -> None:
    """A handoff whose step named no team, or whose team has left the playbook, goes to its topic's."""
    for session in (revision.session for revision in change.revisions):
        if session.is_open and session.handoff_at and session.team not in playbook.teams:
            session.team = playbook.team_for(session.progress.topic)


def mark_sources(change: Change) -> None:
    """A bot's message to a user that names no source is taken for one that may hold any context's."""
    private = {revision.session.id for revision in change.revisions if revision.session.user}
    for message in change.messages:
        if message.author is Author.BOT and message.id.thread in private:
            message.drawn_from = message.drawn_from or change.conversation.context


def mark_undeliverable(change: Change) -> None:
    """With no events to carry it, a reply reaches an API contact only if a gateway looks for it."""
    if change.command and any(each.session.sender.channel is Channel.API for each in change.revisions):
        for message in change.messages:
            if message.delivery is Delivery.SENT:
                message.delivery, message.error = Delivery.UNKNOWN, NO_EVENTS_URL
