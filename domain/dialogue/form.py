"""A session's form: the topic's questions, then the registration data, as the playbook has them today."""

from domain.dialogue.progress import FieldValue, Progress
from domain.fields.stored import display, fits
from domain.playbook.model import Field, Playbook, Topic


def topic_of(playbook: Playbook, topic_id: str | None) -> Topic | None:
    return next((topic for topic in playbook.topics if topic.id == topic_id), None)


class Form:
    """A view over `progress`, so it follows a change of topic."""

    def __init__(self, playbook: Playbook, progress: Progress) -> None:
        self.playbook = playbook
        self.progress = progress

    @property
    def questions(self) -> list[Field]:
        topic = topic_of(self.playbook, self.progress.topic)
        return topic.fields if topic else []

    @property
    def fields(self) -> list[Field]:
        return [*self.questions, *self.playbook.collect]

    def field(self, field_id: str | None) -> Field | None:
        return next((field for field in self.fields if field.id == field_id), None)

    def is_settled(self, field: Field) -> bool:
        """An answer that an edit of the playbook made unfit no longer counts, and is asked for again."""
        if field.id in self.progress.fields:
            same_kind = (field.type == "file") == (field.id in self.progress.attached)
            return same_kind and fits(field, self.progress.fields[field.id])
        return field.id in self.progress.skipped and not field.required

    def first_open(self, fields: list[Field]) -> Field | None:
        return next((field for field in fields if not self.is_settled(field)), None)

    def previous(self) -> Field | None:
        """The last settled field before the pending one."""
        ids = [field.id for field in self.fields]
        end = ids.index(self.progress.asking) if self.progress.asking in ids else len(ids)
        return next((field for field in reversed(self.fields[:end]) if self.is_settled(field)), None)

    def answer(self, field: Field, value: FieldValue) -> None:
        self.progress.fields[field.id] = value
        others = [attached for attached in self.progress.attached if attached != field.id]
        self.progress.attached = [*others, field.id] if field.type == "file" else others

    def forget(self, field: Field) -> None:
        self.progress.fields.pop(field.id, None)
        self.progress.known.pop(field.id, None)
        self.progress.skipped = [skipped for skipped in self.progress.skipped if skipped != field.id]

    def fill_from_known(self) -> bool:
        """Take a returning customer's registration data, for them to confirm at the summary."""
        known, collect = self.progress.known, self.playbook.collect
        usable = [f for f in collect if f.id in known and f.type != "file" and fits(f, known[f.id])]
        taken = [field for field in usable if not self.is_settled(field)]
        for field in taken:
            self.answer(field, known[field.id])
        if taken and not self.first_open([field for field in collect if field.required]):
            # They went through this form before, so what is missing was passed over then.
            self.progress.skipped += [field.id for field in collect if not self.is_settled(field)]
        return bool(taken)

    def summary(self) -> str:
        say, answers = self.playbook.say, self.progress.fields
        topic = topic_of(self.playbook, self.progress.topic)
        rows = [(say("summary_topic"), topic.title)] if topic else []
        for field in self.fields:
            given = field.id in answers
            shown = display(field, answers[field.id], self.playbook) if given else say("summary_skipped")
            rows.append((field.label, shown))
        return "\n".join([say("summary"), *(f"• {label}: {shown}" for label, shown in rows)])
