"""Which field each value in a message belongs to.

Claims are heard from the surest down: an introduction, a label beside the value, a correction, the pending
question, and last a value that was volunteered with no label.
"""

from domain.dialogue.understanding.alternatives import denied
from domain.dialogue.understanding.amounts import beside_a_unit, read_change, read_total
from domain.dialogue.understanding.claims import Claims
from domain.dialogue.understanding.corrections import corrects_the_last_answer, read_correction, read_surname
from domain.dialogue.understanding.free_text import after_label, free_text
from domain.dialogue.understanding.stays import read_stay
from domain.fields.labels import NUMERIC
from domain.fields.types.dates import DateType
from domain.fields.types.identifiers import SHAPES
from domain.fields.types.names import is_everyday, is_first_name, is_listed, written
from domain.fields.types.plain import TextType
from domain.fields.values import Finding
from domain.languages import Cue
from domain.languages.clock import times_in
from domain.languages.parsing import Clause, Word, texts
from domain.playbook.field import Field


class Answers(Claims):
    def read(self) -> None:
        pending = self.pending
        if self.objecting or texts(self.message.words) & self.lexicon.naming.surname:
            read_surname(self)
        self.read_introduction()
        read_change(self)
        if pending and pending.type in NUMERIC and pending in self.unread():
            read_total(self, pending)
        if pending and pending.type == "date":
            read_stay(self, pending)
        if pending and pending.type == "choice" and not self.correcting:
            # Words that single out an option are no value given ahead: "a do dia 15".
            self._read_pending(pending)
        for field in self.unread():
            self._read_labelled(field)
        if corrects_the_last_answer(self):
            read_correction(self)
        if pending and pending.type not in ("name", "text"):
            self._read_pending(pending)
        if self.correcting or self.message.words[0].cue is Cue.NO:
            read_correction(self)
        # Times first, since a date counts only where it is all that is left of its clause.
        for field in sorted(self.unread(), key=lambda field: field.type == "date"):
            self._read_volunteered(field)
        if pending and pending.type == "name":
            self._read_pending(pending)
        if not self.kept:
            read_surname(self)

    def read_free_text(self) -> str | None:
        """Last of all, since anything at all may be the answer to an open question."""
        field = self.pending
        if not field or field.type != "text" or not (text := free_text(field, self.message, self.mentioned)):
            return None
        return TextType(field).patterned(text, self.source)

    def read_introduction(self) -> None:
        """Whatever was asked, "meu nome é Ana" and "sou a Ana" give the customer's own name."""
        if not self.message.has(Cue.MY_NAME, Cue.I_AM):
            return
        collect = [field.id for field in self.source.playbook.collect]
        names = [field for field in self.form.fields if field.type == "name"]
        own = [field for field in names if field.id in collect] or [
            field for field in names if not self.wordings[field.id].asked & self.lexicon.naming.things
        ]
        if not own:
            return
        field = self.pending if self.pending and self.pending in own else own[0]
        for finding in self.find(field, asked=False):
            first = finding.words[0]
            lead = {word.cue for word in finding.clause.before([first])[-3:]}
            # "Sou a Ana", but not "sou autônoma".
            capital = self.message.text[first.start].isupper() and not self.message.text.isupper()
            plain = field is self.pending or capital or is_first_name(first, self.message)
            if (Cue.MY_NAME in lead or (Cue.I_AM in lead and plain)) and not denied(finding, self.lexicon):
                self.keep(field, finding)

    def _read_labelled(self, field: Field) -> None:
        found, pending = beside_a_unit(self, field) if field.type in NUMERIC else [], self.pending
        for clause in self.clauses if field.type not in NUMERIC else ():
            named = self.mentioned[clause]
            # Where "dia" could name two dates, it names the one that was asked for.
            said = {word.base for word in named.get(field.id, ())}
            is_shared = (
                pending
                and field is not pending
                and said <= self.wordings[pending.id].names
                and not self.objecting
            )
            left_to_pending = pending and pending.type == field.type and (pending.id in named or is_shared)
            if field.id not in named or (left_to_pending and not (field is pending and field.type in SHAPES)):
                continue
            if field.type in ("name", "text"):
                found += self._after_label(field, clause, named[field.id])
            elif field.type != "boolean":
                values = self.find(field, [clause], asked=field.type != "choice" or self.correcting)
                # The "dias" of "faz 3 dias" is no label.
                found += [it for it in values if self.correcting or not set(named[field.id]) <= set(it.words)]
            # "O convênio está certo" judges the answer, where "convênio sim" gives one.
            elif not clause.cues & {Cue.WRONG, Cue.YES} or clause.words[-1].text in self.lexicon.grammar.yes:
                stated = clause.cues or clause.words[0].text in self.lexicon.grammar.echoes
                found += filter(self.stands_alone, self.find(field, [clause], asked=True) if stated else ())
        if field is not pending or field.type not in NUMERIC or len(found) > 1 or self.correcting:
            self.settle(field, [it for it in found if self._may_take(field, it, labelled=True)])

    def _after_label(self, field: Field, clause: Clause, labels: list[Word]) -> list[Finding]:
        if field.type == "name":
            found = self.find(field, [clause], asked=False)
            return [finding for finding in found if finding.words[0].start > labels[0].start]
        words = after_label(clause, labels, self.message, self.mentioned)
        # In passing, "a empresa é pequena" gives no company's name.
        announced = self.correcting or ":" in self.message.text or self.pending is not None
        if not (words and announced):
            return []
        return [Finding(TextType(field).patterned(self.message.quote(words), self.source), words, clause)]

    def _read_pending(self, field: Field) -> None:
        if field not in self.unread():
            return
        stated = [it for it in self.clauses if not (it.asked and field.type in ("name", "boolean"))]
        found = self.find(field, stated, asked=True)
        if field.type == "name":
            found = (
                self._in_two_lines(found)
                or [it for it in found if is_first_name(it.words[0], self.message)]
                or found
            )
        if field.type in ("name", "boolean") and not self.correcting:
            found = found[:1]
        self.settle(field, found)

    def _in_two_lines(self, found: list[Finding]) -> list[Finding]:
        """One name from "Ana" and, on the next line, "Lima"."""
        if not found or found[0].clause is self.message.clauses[-1]:
            return []
        first, naming = found[0], self.lexicon.naming
        rest = self.message.clauses[self.message.clauses.index(first.clause) + 1].words
        gap = self.message.text[first.words[-1].end : rest[0].start]
        parts = [word for word in rest if word.text not in naming.particles]
        is_surname = all(is_listed(word, self.message) for word in parts) or (
            (len(first.words) == 1 or all(is_first_name(word, self.message) for word in first.words))
            and any(it.words == rest for it in found)
            and not any(is_everyday(word, self.message) for word in parts)
        )
        if gap.strip(" ") != "\n" or not parts or not is_surname:
            return []
        name = f"{first.value} {written(rest, self.message)}"
        for word in rest:
            word.taken = True
        return [first._replace(value=name)]

    def _read_volunteered(self, field: Field) -> None:
        alike = [other for other in self.fields if other.type == field.type]
        if field is self.pending or field.type not in (*SHAPES, "date", "time", "choice", "name"):
            return
        if field.type != "choice" and len(alike) > 1 and field is not self.form.first_open(alike):
            return
        found = [it for it in self.find(field, asked=False) if it.value is not None]
        found = [it for it in found if self._may_take(field, it, labelled=False)]
        self.settle(field, [finding for finding in found if self._speaks_for_itself(field, finding)])

    def _speaks_for_itself(self, field: Field, finding: Finding) -> bool:
        first = finding.words[0]
        waiting_for = self.pending.type if self.pending and self.pending.id not in self.kept else None
        if field.type == "phone" and waiting_for in ("cpf", "cnpj", "cep"):
            return False  # It is more likely that number, mistyped.
        if field.type in SHAPES:
            return not self.message.quote(finding.words).isdigit() or waiting_for not in (*NUMERIC, "text")
        if waiting_for == "text" or (field.type == "name" and waiting_for == "name"):
            return False
        if field.type == "name":
            beside_other_data = any(other.id in self.kept for other in self.fields if other.type in SHAPES)
            fresh = field.id not in self.answered and self.stands_alone(finding)
            return (
                fresh and is_first_name(first, self.message) and (beside_other_data or len(finding.words) > 1)
            )
        if field.type == "date":
            calendar = DateType(field).calendar(self.source)
            if calendar.backwards != (str(finding.value) < self.source.today.isoformat()):
                return False
            # "Para sexta" says when it is wanted, and "caiu hoje" does not.
            led = texts([*finding.clause.before([first])[-1:], first]) & self.lexicon.times.leads
            beside_others = any(other.clause is finding.clause for other in self.kept.values())
            wanted = led or beside_others or Cue.WANT in finding.clause.cues
            return self.stands_alone(finding) or bool(wanted and not calendar.backwards)
        if field.type == "time":
            # "1 hora", which could be at either of two times, is more often a length of time.
            said = [it for it in times_in(finding.clause, self.message) if first in it.words]
            return not first.text.isdecimal() or all(len(it.readings) == 1 for it in said)
        other = self.lexicon.grammar.other
        return any(w.text not in other and not w.cue and not w.is_figure for w in finding.words)

    def _may_take(self, field: Field, finding: Finding, *, labelled: bool) -> bool:
        """A passing mention neither replaces an answer nor cuts a piece out of a free text or a question."""
        if field is self.pending:
            return True
        in_free_text = self.pending is not None and self.pending.type == "text"
        if in_free_text and not self.correcting and field.type not in (*SHAPES, "name"):
            # "O modem apaga, desde ontem" is all one description.
            return self.stands_alone(finding) and (labelled or len(self.message.clauses) == 1)
        replaces = field.id in self.answered and not (labelled and self.correcting)
        return self.stands_alone(finding) or not (in_free_text or replaces or finding.clause.asked)
