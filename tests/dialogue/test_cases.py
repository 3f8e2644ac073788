"""Ordinary and misleading messages to unrelated businesses. `cases/README.md` gives the notation."""

import re
from datetime import datetime
from functools import cache
from pathlib import Path

import pytest

from activities.adapters.playbook.folder import Playbooks
from domain.dialogue.progress import Offer
from domain.states import AGENTS, HandoffReason
from domain.states import SessionState as S
from tests.dialogue.talk import Talk

CASES = Path(__file__).parent / "cases"
PLAYBOOKS = Playbooks(CASES)
ANSWERS, LINES = {}, []
for language in ("pt", "en"):
    for line in filter(None, (CASES / f"{language}.txt").read_text().split("\n")):
        if line.startswith("@"):
            topic, _, answers = line[2:].partition(" = ")
            ANSWERS[language, topic] = answers.split(" | ")
        elif line.startswith("["):
            place = line.strip("[]")
        else:
            outcome, _, messages = line.partition(": ")
            LINES.append((language, place, outcome, messages.replace("\\n", "\n").split(" | ")))


@cache
def arrive(language, place):
    playbook, (topic, field) = PLAYBOOKS.get(language), place.split(".")
    now = datetime(2030, 1, 7, 10, tzinfo=playbook.zone)
    talk = Talk(playbook, playbook.topic(topic).title, now=now)
    for answer in (*ANSWERS[language, topic], *ANSWERS[language, "collect"]):
        if talk.progress.asking != field:
            talk.say(answer)
    assert talk.state is S.CONFIRM if field == "summary" else talk.progress.asking == field
    return talk


def has_outcome(outcome, before, talk):
    after = talk.progress
    changed = {id: value for id, value in after.fields.items() if before.fields.get(id) != value}
    untouched = after.fields == before.fields and after.skipped == before.skipped
    accepted = untouched and talk.last.handoff_reason is HandoffReason.CONFIRMED
    named = {
        "nothing": untouched and talk.state in AGENTS,
        "confirm": untouched and after.offer is Offer.VALUE,
        "person": untouched and after.offer is Offer.PERSON,
        "skip": not changed and before.asking in after.skipped,
        "accept": accepted and not after.next_topic,
        f"next={after.next_topic}": accepted,
        "open": talk.state in AGENTS,
        "closed": talk.state is S.CLOSED,
        "queue": talk.state is S.HANDOFF_PENDING,
    }
    if outcome in named:
        return named[outcome]
    expected = dict(re.findall(r"(\w+)=(.*?)(?= \w+=|$)", outcome))
    shown = {
        id: str(value).lower() if isinstance(value, bool) else str(value) for id, value in changed.items()
    }
    return shown == expected and talk.state in AGENTS and after.offer is None


@pytest.mark.parametrize(
    ("language", "place", "outcome", "messages"), LINES, ids=[f"{it[1]} {it[2]}" for it in LINES]
)
def test_a_message_has_its_outcome(language, place, outcome, messages):
    start, wrong = arrive(language, place), []
    for message in messages:
        talk = Talk(start.playbook, now=start.now)
        talk.state, talk.progress = start.state, start.progress
        for text in message.split(" >> "):
            talk.say(text)
        if not has_outcome(outcome, start.progress, talk):
            changed = dict(talk.progress.fields.items() - start.progress.fields.items())
            wrong.append(f"{place} {outcome}: {message!r} gave {changed} and {talk.last.reply[:70]!r}")
    assert not wrong, "\n".join(wrong)


def test_a_first_message_may_give_the_topic_and_several_answers():
    start = arrive("pt", "mesa.pessoas")
    talk = Talk(start.playbook, "mesa para 4 pessoas amanhã às 20h", now=start.now)
    assert talk.progress.fields == {"pessoas": 4, "dia": "2030-01-08", "hora": "20:00"}
