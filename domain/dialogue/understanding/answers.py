"""Which field each value in a message belongs to.

A word is read once. Claims on it are heard from the surest down: an introduction, a label beside the value, a
correction, the pending question, and last a value that was volunteered with no label.
"""

from datetime import datetime
from functools import cached_property

from domain.dialogue.form import Form
from domain.dialogue.progress import FieldValue
from domain.dialogue.understanding.alternatives import denied, meant
from domain.dialogue.understanding.free_text import after_label, free_text
from domain.fields.labels import mentions, words_of
from domain.fields.types import TYPES
from domain.fields.types.dates import DateType
from domain.fields.types.identifiers import SHAPES
from domain.fields.types.names import is_first_name
from domain.fields.values import Finder, Finding
from domain.languages import Cue, fold
from domain.languages.intents import opener
from domain.languages.parsing import Clause, ParsedText, Word, take
from domain.languages.vocabulary import singular
from domain.playbook.model import Field

_NUMERIC = ("integer", "number")
_ORDER = list(TYPES)


class Answers(Finder):
    def __init__(self, message: ParsedText, form: Form, now: datetime, *, reviewing: bool) -> None:
        """`reviewing` is for a message about the summary, where any value is a correction."""
        super().__init__(message, form.playbook, now)
        self.form = form
        self.fields = sorted(form.fields, key=lambda field: _ORDER.index(field.type))
        self.pending = form.field(form.progress.asking)
        self.reviewing = reviewing
        starred = message.text.count("*") == 1 and "*" in (message.text[0], message.text[-1])
        self.correcting = reviewing or starred or message.has(Cue.WRONG, Cue.RATHER)
        self.wordings = {field.id: words_of(field, self.lexicon) for field in self.fields}
        self.clauses = [clause for clause in message.clauses if not opener(clause)]
        self.values: dict[str, FieldValue] = {}
        self.invalid: list[str] = []

    @cached_property
    def mentioned(self) -> dict[Clause, dict[str, list[Word]]]:
        return {clause: mentions(clause, self.wordings) for clause in self.message.clauses}

    @cached_property
    def labels(self) -> set[Word]:
        return {word for named in self.mentioned.values() for words in named.values() for word in words}

    def read(self) -> None:
        self.read_introduction()
        for field in self._unread():
            self._read_labelled(field)
        if self._corrects_the_last_answer():
            self._read_correction()
        if self.pending and self.pending.type not in ("name", "text"):
            self._read_pending(self.pending)
        if self.correcting or self.message.words[0].cue is Cue.NO:
            self._read_correction()
        for field in self._unread():
            self._read_volunteered(field)
        if self.pending and self.pending.type == "name":
            self._read_pending(self.pending)

    def read_free_text(self) -> None:
        """Last of all, since anything at all may be the answer to an open question."""
        field = self.pending
        unread = field and field.type == "text" and field.id not in self.values
        if field and unread and (text := free_text(field, self.message, self.mentioned)):
            self.values[field.id] = text

    def read_introduction(self) -> None:
        """Whatever was asked, "meu nome é Ana" and "sou a Ana" give the customer's own name."""
        own = [field for field in (*self.playbook.collect, *self.form.questions) if field.type == "name"]
        if not own or not self.message.has(Cue.MY_NAME, Cue.I_AM):
            return
        field = self.pending if self.pending in own and self.pending in self.playbook.collect else own[0]
        for clause in self.clauses:
            for finding in self.find(field, clause, asked=False):
                first = finding.words[0]
                lead = {word.cue for word in clause.words[: clause.words.index(first)][-3:]}
                # "Sou a Ana", but not "sou autônoma".
                capital = self.message.text[first.start].isupper() and not self.message.text.isupper()
                plain = field is self.pending or capital or is_first_name(first, self.message)
                if (Cue.MY_NAME in lead or (Cue.I_AM in lead and plain)) and not denied(finding):
                    self._keep(field, finding)

    def _unread(self) -> list[Field]:
        return [
            field for field in self.fields if field.id not in self.values and field.id not in self.invalid
        ]

    def _read_labelled(self, field: Field) -> None:
        found = []
        pending = self.pending
        for clause in self.clauses:
            named = self.mentioned[clause]
            # Where "dia" could name two dates, it names the one that was asked for.
            left_to_pending = pending and pending.type == field.type and pending.id in named
            if field.type in _NUMERIC:
                found += self._beside_a_unit(field, clause)
            elif field.id not in named or (
                left_to_pending and not (field is pending and field.type in SHAPES)
            ):
                continue
            elif field.type in ("name", "text"):
                found += self._after_label(field, clause, named[field.id])
            elif field.type != "boolean":
                found += self.find(field, clause, asked=field.type != "choice" or self.correcting)
            # "O convênio está certo" judges the answer, where "convênio sim" gives one.
            elif not clause.cues & {Cue.WRONG, Cue.YES} or clause.words[-1].text in ("sim", "yes"):
                found += filter(self._stands_alone, self.find(field, clause, asked=True))
        self._settle(field, [finding for finding in found if self._may_take(field, finding, labelled=True)])

    def _beside_a_unit(self, field: Field, clause: Clause) -> list[Finding]:
        units, words = self.wordings[field.id].units, clause.words
        if not any(singular(word.text) in units for word in words) and "$" not in self.message.text:
            return []
        if self.pending and field is not self.pending and not self.correcting:
            units -= self.wordings[self.pending.id].units
            if self.pending.type == "choice" or field.id in self.form.progress.fields:
                units -= self.lexicon.money
        counted, led = [], []
        for finding in self.find(field, clause, asked=False):
            start, end = words.index(finding.words[0]), words.index(finding.words[-1]) + 1
            after = [word for word in words[end : end + 2] if word.text not in ("de", "of")][:1]
            before = [word for word in words[:start] if word.is_content or word.taken][-1:]
            priced = "$" in self.message.text[max(0, words[start].start - 2) : words[start].start]
            if any(singular(word.text) in units for word in after):
                counted.append(finding._replace(words=[*finding.words, *after]))
            elif priced and units & self.lexicon.money:
                counted.append(finding)
            elif any(singular(word.text) in units for word in before) and not any(
                w.is_content for w in after
            ):
                led.append(finding)
        return counted or led

    def _after_label(self, field: Field, clause: Clause, labels: list[Word]) -> list[Finding]:
        if field.type == "name":
            found = self.find(field, clause, self.labels, asked=False)
            return [finding for finding in found if finding.words[0].start > labels[0].start]
        words = after_label(clause, labels, self.message, self.mentioned)
        # In passing, "a empresa é pequena" gives no company's name.
        announced = self.correcting or ":" in self.message.text or self.pending is not None
        return [Finding(self.message.quote(words), words, clause)] if words and announced else []

    def _corrects_the_last_answer(self) -> bool:
        """Even if the next question also takes a number, "ops, são 50" is about what was just said."""
        pending, fields = self.pending, self.form.fields
        if (
            not self.correcting
            or not pending
            or any(pending.id in named for named in self.mentioned.values())
        ):
            return False
        first = next(
            (w for w in self.message.words if w.is_content or w.cue in (Cue.WRONG, Cue.RATHER)), None
        )
        previous, revisiting = self.form.previous(), self.form.is_settled(fields[-1])
        alike = previous and previous.type == pending.type and pending.type != "choice"
        return bool(alike and first and first.cue and not revisiting)

    def _read_correction(self) -> None:
        """A new value with no label beside it goes to the field named elsewhere, or the latest that fits."""
        named = {name for named in self.mentioned.values() for name in named}
        answered = self.form.progress.fields
        unread = self._unread()
        earlier = [f for f in reversed(self.form.fields) if f in unread and f is not self.pending]
        earlier = [f for f in earlier if f.id in named] or [f for f in earlier if f.id in answered]
        claims = [(field, self._corrections(field, field.id in named)) for field in earlier]
        # "Não são 40, são 50" names its field by the old value.
        cited = [field for field, found in claims if any(f.value == answered.get(field.id) for f in found)]
        claims.sort(key=lambda claim: (claim[0].type not in (*SHAPES, "date"), claim[0] not in cited))
        for field, found in claims:
            kind = _NUMERIC if field.type in _NUMERIC else (field.type,)
            contested = sum(other.type in kind and bool(theirs) for other, theirs in claims) > 1
            # At the summary no answer is fresher than another, so a value that fits two is left alone.
            if field in cited or not (self.reviewing and contested):
                self._settle(field, [finding for finding in found if not finding.words[0].taken])

    def _corrections(self, field: Field, named: bool) -> list[Finding]:
        if field.type == "boolean":
            return []
        if field.type == "text":
            just_said = (
                field is self.form.previous() and self.pending and self.pending.type not in ("text", "name")
            )
            return self._restated(field) if named or (just_said and self.correcting) else []
        found = [f for clause in self.clauses for f in self.find(field, clause, self.labels, asked=named)]
        if field.type == "name" and not named:
            old = fold(str(self.form.progress.fields.get(field.id, ""))).split()
            found = [f for f in found if is_first_name(f.words[0], self.message) or f.words[0].text in old]
            return [] if self.pending and self.pending.type == "name" and not self.correcting else found
        return [
            f for f in found if (named or f.value is not None) and (named or self._stands_alone(f, found))
        ]

    def _restated(self, field: Field) -> list[Finding]:
        """The new text in "a empresa está errada, é Acme" and "na verdade é Acme"."""
        for clause in self.clauses:
            if not any(word.is_content for word in clause.words if word in self.labels) and (
                words := after_label(clause, [], self.message, self.mentioned)
            ):
                return [Finding(self.message.quote(words), words, clause)]
        return []

    def _read_pending(self, field: Field) -> None:
        if field not in self._unread():
            return
        clauses = self.clauses
        if field.type in ("name", "boolean"):
            clauses = [clause for clause in clauses if not clause.asked]
        found = [f for clause in clauses for f in self.find(field, clause, self.labels, asked=True)]
        if field.type == "name":
            found = [f for f in found if is_first_name(f.words[0], self.message)] or found
        if field.type in ("name", "boolean") and not self.correcting:
            found = found[:1]
        self._settle(field, [f for f in found if not f.clause.asked or self._stands_alone(f)])

    def _read_volunteered(self, field: Field) -> None:
        alike = [other for other in self.fields if other.type == field.type]
        if field is self.pending or field.type not in (*SHAPES, "date", "choice", "name"):
            return
        if field.type != "choice" and len(alike) > 1 and field is not self.form.first_open(alike):
            return
        found = [finding for clause in self.clauses for finding in self.find(field, clause, asked=False)]
        found = [f for f in found if f.value is not None and self._may_take(field, f, labelled=False)]
        self._settle(field, [finding for finding in found if self._speaks_for_itself(field, finding)])

    def _speaks_for_itself(self, field: Field, finding: Finding) -> bool:
        first, words = finding.words[0], finding.clause.words
        waiting_for = self.pending.type if self.pending and self.pending.id not in self.values else None
        if field.type in SHAPES:
            return not self.message.quote(finding.words).isdigit() or waiting_for not in (*_NUMERIC, "text")
        if waiting_for == "text" or (field.type == "name" and waiting_for == "name"):
            return False
        if field.type == "name":
            beside_other_data = any(other.id in self.values for other in self.fields if other.type in SHAPES)
            fresh = field.id not in self.form.progress.fields and self._stands_alone(finding)
            return (
                fresh and is_first_name(first, self.message) and (beside_other_data or len(finding.words) > 1)
            )
        if field.type == "date":
            # "Para sexta" says when it is wanted, and "caiu hoje" does not.
            lead = words[max(0, words.index(first) - 1) : words.index(first) + 1]
            wanted = any(word.text in self.lexicon.date_leads for word in lead) or self._stands_alone(finding)
            return self._stands_alone(finding) if DateType(field).calendar(self.source).backwards else wanted
        return any(word.text not in ("outro", "outra", "other") and not word.cue for word in finding.words)

    def _may_take(self, field: Field, finding: Finding, *, labelled: bool) -> bool:
        """A passing mention neither replaces an answer nor cuts a piece out of a free text or a question."""
        if field is self.pending and not finding.clause.asked:
            return True
        in_free_text = self.pending is not None and self.pending.type == "text"
        if in_free_text and not self.correcting and field.type not in (*SHAPES, "name"):
            fresh = field.id not in self.form.progress.fields
            return self._stands_alone(finding) and (fresh or len(self.message.clauses) == 1)
        replaces = field.id in self.form.progress.fields and not (labelled and self.correcting)
        return self._stands_alone(finding) or not (in_free_text or replaces or finding.clause.asked)

    def _stands_alone(self, finding: Finding, others: list[Finding] | None = None) -> bool:
        own = {word for found in others or [finding] for word in found.words}
        if isinstance(finding.value, bool):
            own = set()
        return all(word in own or word in self.labels for word in finding.clause.content)

    def _settle(self, field: Field, found: list[Finding]) -> None:
        valid = [finding for finding in found if finding.value is not None]
        if chosen := meant(field, valid, self.form.progress.fields.get(field.id), self.message):
            self._keep(field, chosen)
        elif found and not valid:
            self.invalid.append(field.id)
        if chosen or not valid:
            take(word for finding in valid or found for word in finding.words)

    def _keep(self, field: Field, finding: Finding) -> None:
        assert finding.value is not None
        self.values[field.id] = finding.value
        take([*finding.words, *self.mentioned[finding.clause].get(field.id, ())])
