"""What a session may remember of the person's earlier ones."""

from collections.abc import Collection, Sequence

from domain.session import Session


def keep_known(session: Session, names: Collection[str]) -> bool:
    """Forget the other earlier answers. Whether there were any."""
    known = session.progress.known
    kept = {name: value for name, value in known.items() if name in names}
    if kept != known:
        session.progress = session.progress.model_copy(update={"known": kept})
    return kept != known


def forget_deleted(sessions: Sequence[Session]) -> list[Session]:
    """Of a conversation's remaining sessions, oldest first, those that lose an answer whose session went."""
    changed = []
    for place, session in enumerate(sessions):
        given = [earlier.progress.fields for earlier in sessions[:place]]
        known = session.progress.known.items()
        if keep_known(session, [name for name, value in known if any(it.get(name) == value for it in given)]):
            changed.append(session)
    return changed
