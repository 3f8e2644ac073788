"""Whatever is taken out of a playbook, and wherever a session stands, it can still be finished."""

import pytest

from domain.dialogue.form import Form
from domain.playbook.model import Playbook
from domain.states import AGENTS, HandoffReason
from domain.states import SessionState as S
from tests.dialogue.talk import SOLAR, TO_SUMMARY, Talk, edited

ANSWERS = dict(zip(("placas", "prazo", "nome", "email", "fone"), TO_SUMMARY[1:], strict=True))
PLACES = [
    ("oi",),
    *(TO_SUMMARY[:end] for end in range(1, len(TO_SUMMARY) + 1)),
    (*TO_SUMMARY[:2], "também quero um aquecedor"),
    (*TO_SUMMARY, "também quero um aquecedor"),
    (*TO_SUMMARY, "não"),
]
# The answers that were natural before the edit.
NEXT = ["sim", "não", "1", "2", "voltar", "Aquecedor de piscina", "E-mail", *TO_SUMMARY]


def without(*ids):
    def kept(items):
        return [item for item in items if item["id"] not in ids]

    book = SOLAR.model_dump(exclude_unset=True)
    topics = [topic | {"questions": kept(topic["questions"])} for topic in kept(book["topics"])]
    return edited(SOLAR, topics=topics, collect=kept(book["collect"]))


EDITS = {id: without(id) for id in ("paineis", "aquecedor", *ANSWERS)}
EDITS |= {"every field": without(*ANSWERS), "everything": Playbook(id="solar")}


def test_the_places_cover_every_agent_state():
    assert {Talk(SOLAR, *place).state for place in PLACES} == set(AGENTS)


@pytest.mark.parametrize("removed", EDITS)
def test_a_session_is_finished_on_what_is_left(removed):
    playbook = EDITS[removed]
    for place in PLACES:
        before = Talk(SOLAR, *place)
        for text in NEXT:
            talk = Talk(playbook)
            talk.state, talk.progress = before.state, before.progress
            talk.say(text)
            for _ in range(10):
                if talk.state not in AGENTS:
                    break
                asking = talk.progress.asking
                assert asking is None or Form(playbook, talk.progress).field(asking), (place, text)
                talk.say(_reply(talk))
            # With no topics left, triage only answers questions, and a person is still to be had.
            reason = HandoffReason.CONFIRMED if _has_a_form(talk) else HandoffReason.REQUESTED
            assert (talk.state, talk.last.handoff_reason) == (S.HANDOFF_PENDING, reason), (place, text)


def _has_a_form(talk):
    return talk.playbook.topics or talk.progress.topic


def _reply(talk):
    if talk.state is S.TRIAGE:
        return talk.playbook.topics[0].title if talk.playbook.topics else "atendente"
    return (ANSWERS | {"descricao": "grande e funda"}).get(talk.progress.asking, "sim")


@pytest.mark.parametrize(("asked", "answer"), [(1, "12"), (3, "Ana Lima")])
def test_the_answer_to_a_removed_field_is_not_stored_in_the_next(asked, answer):
    talk = Talk(SOLAR, *TO_SUMMARY[:asked])
    talk.playbook, stored = EDITS[talk.progress.asking], talk.progress.fields
    talk.say(answer)
    assert (talk.progress.fields, talk.progress.failures) == (stored, 0)
