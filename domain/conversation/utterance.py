"""What a turn's messages say, and which of the bot's questions they answer, if any."""

from collections.abc import Mapping, Sequence

from domain.dialogue.meaning import Utterance
from domain.messages import Author, Inbound, Message
from domain.session import Session

# The placeholder of a customer who has only opened the chat.
CHAT_OPENED = "request_welcome"


def utterance_of(
    session: Session,
    said: Sequence[Inbound],
    transcriptions: Mapping[str, str],
    quoted: Mapping[str, Message],
) -> Utterance:
    fresh = [inbound for inbound in said if not inbound.was_sent_before(session.asked_at)]
    utterance = _joined(fresh or said, transcriptions)
    if original := quoted.get(said[-1].key):
        return _in_reply_to(original, session, utterance)
    is_untyped = session.asking and all(inbound.automatic for inbound in fresh)
    # A quote that is not in the store may be of a question from long ago, or of another system's.
    if not fresh or is_untyped or session.interrupted or (said[-1].quote and session.asked_at):
        return utterance.model_copy(update={"is_stale": True})
    return utterance


def as_amended(said: Sequence[Inbound], amendments: Sequence[Inbound]) -> list[Inbound]:
    """The messages as they stand after the edits and deletions that came before the bot answered."""
    latest = {each.original: each for each in amendments if not each.placeholder}
    deleted = {each.original for each in amendments if each.kind == "revoke"}
    return [
        inbound.model_copy(update={"text": latest[inbound.key].text}) if inbound.key in latest else inbound
        for inbound in said
        if inbound.key not in deleted
    ]


def correction_of(session: Session, amendments: Sequence[Inbound]) -> Utterance | None:
    """An edit answers again what its message had answered. A deletion takes those answers back."""
    if (
        not amendments
        or amendments[-1].placeholder
        or not (fields := session.fields_filled_by(amendments[-1].original))
    ):
        return None
    last = amendments[-1]
    if last.kind == "revoke" or not last.text:
        return Utterance(withdrawn=fields)
    # Of the fields that a burst filled, it is not known which came from this line.
    its_own = tuple(field for field in fields if len(session.filled_by[field]) == 1 or len(fields) == 1)
    return Utterance(text=last.text, about=fields, withdrawn=its_own)


def _in_reply_to(original: Message, session: Session, utterance: Utterance) -> Utterance:
    is_this_session = original.id.thread == session.id
    if original.author is Author.BOT and is_this_session:
        is_since_asked = original.at >= (session.asked_at or original.at)
        if is_since_asked or (original.asking and original.asking == session.asking):
            return utterance
    text, choices = utterance.text, original.choices
    if text.isdecimal() and len(text) <= 2 and 0 < int(text) <= len(choices):
        text = choices[int(text) - 1]
    about = (original.asking,) if original.asking else session.fields_filled_by(original.key)
    if about and is_this_session:
        return utterance.model_copy(update={"text": text, "about": about})
    return utterance.model_copy(update={"text": text, "is_stale": True})


def _joined(batch: Sequence[Inbound], transcriptions: Mapping[str, str]) -> Utterance:
    files, unreadable = [], None
    for inbound in batch:
        if inbound.media and inbound.media.path and inbound.media.kind in ("image", "document"):
            files.append(inbound.media.path)
        elif inbound.placeholder == CHAT_OPENED:
            continue
        elif (inbound.media or inbound.placeholder) and not transcriptions.get(inbound.key):
            unreadable = inbound.media.kind if inbound.media else inbound.placeholder
    lines = (transcriptions.get(inbound.key, inbound.text) for inbound in batch)
    phone = next((inbound.sender.phone for inbound in batch if inbound.sender.phone), None)
    text = "\n".join(filter(None, lines))
    return Utterance(text=text, files=tuple(files), unreadable=unreadable, phone=phone)
