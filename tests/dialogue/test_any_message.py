"""No message, and nothing that a model proposes, makes a turn raise or leave the table."""

from typing import get_args

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from domain.dialogue.understanding.rules import Understanding
from domain.knowledge.results import Found
from domain.languages import LEXICONS
from domain.playbook.field import FieldType
from domain.states import TERMINAL_STATES
from tests.dialogue.talk import HANDBOOK, SOLAR, TO_SUMMARY, VET, Talk, edited, field, topic

ANSWERS = {
    "text": "Rua Sete",
    "name": "Ana",
    "integer": "3",
    "number": "2,5",
    "boolean": "sim",
    "choice": "Até 10",
    "date": "15/03",
    "time": "14h",
    "email": "a@b.com",
    "phone": "11988887777",
    "cpf": "52998224725",
    "cnpj": "11222333000181",
    "cep": "01310100",
}
FIELDS = [
    field(type, type, "Qual?", type, **({"options": ["Até 10", "Mais de 10"]} if type == "choice" else {}))
    for type in get_args(FieldType)
]
EVERY_TYPE = edited(SOLAR, topics=[topic("tudo", "Completo", [], *FIELDS)], collect=[])
PATHS = [
    (SOLAR, TO_SUMMARY),
    (SOLAR, ("Aquecedor de piscina", "grande", "sim")),
    (EVERY_TYPE, ("Completo", *ANSWERS.values())),
    (VET, ("Vaccination", "2", "tomorrow", "Ann", "a@b.com")),
    (HANDBOOK, ()),
]
STARTS = [(playbook, path[:end]) for playbook, path in PATHS for end in range(len(path) + 1)]

PIECES = sorted(
    {
        word
        for lexicon in LEXICONS.values()
        for word in (*lexicon.stop, *lexicon.numerals.numbers, *lexicon.numerals.scales)
    }
    | {word for lexicon in LEXICONS.values() for phrase in lexicon.phrases for word in phrase}
)
TELLING = [*ANSWERS, *ANSWERS.values(), *TO_SUMMARY, "não", "é", "dia", "errado", "piscina", *",.?:*-@\n"]
piece = st.sampled_from(PIECES) | st.sampled_from(TELLING) | st.text(max_size=4)
texts = st.lists(piece, max_size=7).map(" ".join) | st.text()
ids = st.sampled_from([*ANSWERS, "file", "placas", "nome", "paineis", "aquecedor", "tudo", "nothing"])
proposals = st.builds(
    Understanding,
    values=st.dictionaries(ids, texts | st.integers() | st.floats() | st.booleans(), max_size=3),
    wrong=st.lists(ids, max_size=2),
    topic=st.none() | ids,
    candidates=st.lists(ids, max_size=2),
    question=st.none() | texts,
    **{
        name: st.sampled_from([False] * 5 + [True])
        for name, about in Understanding.model_fields.items()
        if about.annotation is bool
    },
)


@seed(1)
@settings(max_examples=400, deadline=None, database=None)
@given(st.sampled_from(STARTS), st.lists(texts | proposals, min_size=1, max_size=4), st.booleans())
def test_every_turn_is_answered_within_the_table(start, turns, knows):
    talk, found = Talk(start[0], *start[1]), Found(text="Assim.") if knows else None
    for turn in turns:
        if talk.state not in TERMINAL_STATES:
            decision = talk.say(turn, found) if isinstance(turn, str) else talk.mean(turn, found)
            assert decision.reply


@pytest.mark.parametrize("unit", ["a", "1", "1.", "1 ", "a@", "sim ", "não é ", "mil e ", "ana, ", "?"])
def test_a_message_of_hostile_length_is_answered_and_not_stored_whole(unit):
    for playbook, path in STARTS[::3]:
        decision = Talk(playbook, *path).say(unit * (65_536 // len(unit)))
        assert 0 < len(decision.reply) < 4096
        assert len(decision.progress.model_dump_json()) < 10_000
        assert decision.handoff_reason is None
