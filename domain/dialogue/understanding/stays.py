"""Two dates in one breath, for a question and the one after it: "de 10 a 14 de fevereiro"."""

from dataclasses import replace
from datetime import date

from domain.dialogue.understanding.claims import Claims
from domain.fields.types.dates import DateType
from domain.fields.values import Finding, find, weigh
from domain.languages.parsing import take, texts
from domain.playbook.field import Field


def read_stay(claims: Claims, first: Field) -> None:
    lexicon, later = claims.lexicon, claims.form.fields[claims.form.fields.index(first) + 1 :]
    last = next((it for it in later if it.type == "date" and DateType(it).ends_a_stay(lexicon)), None)
    found = [it for it in claims.find(first, asked=False) if it.value]
    if not last or not found or len(found) > 2:
        return
    end = max(found, key=lambda finding: finding.words[0].start)
    before = end.clause.before(end.words)
    if len(before) < 2 or before[-1].text not in lexicon.grammar.through:
        return
    start = next((it for it in found if before[-2] in it.words), None)
    day = date.fromisoformat(str(end.value))
    has_a_month = start and (texts(start.words) & lexicon.times.months.keys() or "/" in before[-2].text)
    if before[-2].text.isdecimal() and not has_a_month and 0 < int(before[-2].text[:3]) < day.day:
        # The month that is said once goes for both.
        words = start.words if start else before[-2:-1]
        start = Finding(day.replace(day=int(before[-2].text[:3])).isoformat(), words, end.clause)
    if not start:
        return
    take([*start.words, before[-1]])
    source = replace(claims.source, arrival=date.fromisoformat(str(start.value)))
    ends = [it for it in find(last, end.clause, source, asked=False) if str(it.value) >= str(start.value)]
    if len(ends) == 1 and ends[0].value:
        claims.keep(last, ends[0])
        claims.keep(first, start._replace(certainty=weigh(last, ends[0], source)))
    else:
        take([*start.words, before[-1]], False)
