"""Whatever is said and whenever results come, a confirmation books once, and the customer is told truly."""

from hypothesis import given
from hypothesis import strategies as st

from tests.properties.quick import tries
from tests.steps.desk import BRUNO, CLINIC, TO_SUMMARY, Desk, playbook_of

PLAYBOOK = playbook_of(CLINIC)
TEXTS = [
    *TO_SUMMARY[1:],
    "sim",
    "não",
    "voltar",
    "cancelar",
    "oi?",
    "convênio",
    "o dia é 11/01",
    f"meu CPF é {BRUNO}",
]
ENDINGS = [{}, {"outcome": "refused", "value": None}, {"outcome": "failed", "may_be_done": True}]
# Going on is the likeliest, or few would get as far as a booking.
moves = st.one_of(st.none(), st.none(), st.sampled_from(TEXTS), st.sampled_from(ENDINGS))
ANSWERS = dict(zip(("cpf", "pagamento", "dia", "hora"), TO_SUMMARY[1:], strict=True))


@tries(80)
@given(st.integers(1, len(TO_SUMMARY)), st.lists(moves, min_size=10, max_size=25))
def test_a_booking_is_made_once_for_what_was_confirmed_and_told_truly(start, moves):
    desk = Desk(PLAYBOOK, *TO_SUMMARY[:start])
    desk.slow = {"paciente", "livres", "consulta"}
    first, booked = desk.session.id, 0
    for move in moves:
        was_confirming, out = desk.session.state == "CONFIRM", len(desk.out)
        if desk.out and not isinstance(move, str):
            booked += desk.out[0].call.writes and not move
            reply = desk.finish(**move or {})
        else:
            asked = desk.progress.asking
            reply = desk.say(move, None) if isinstance(move, str) else _go_on(desk, asked)
            if desk.out[out:] and desk.out[-1].call.writes:
                assert was_confirming
                assert desk.out[-1].call.data.items() <= desk.progress.fields.items()
        writing = sum(job.call.writes for job in desk.out)
        assert booked + writing <= 1
        assert booked or "Marcado" not in reply
        if booked and not writing:
            assert "Marcado" in reply or desk.session.state == "HANDOFF_PENDING"
        if desk.session.id != first or not desk.session.is_with_bot:
            assert not writing or desk.session.state == "HANDOFF_PENDING"
            return
        assert desk.out or reply or desk.progress.asking or desk.progress.offer or was_confirming, "silence"


def _go_on(desk, asked):
    return desk.say(file="card.jpg") if asked == "carteirinha" else desk.say(ANSWERS.get(asked, "sim"))
