from datetime import UTC, datetime, timedelta

import pytest

from domain.conversation.jobs import Send
from domain.messages import Delivery, Message, MessageId, Sender
from domain.session import ConversationId
from domain.whatsapp.failures import Failure, Remedy, meta_failure
from domain.whatsapp.outgoing import OutgoingMessage, PartState

NOW, MINUTE = datetime(2027, 1, 1, tzinfo=UTC), timedelta(minutes=1)
ID = MessageId(thread="s", position=1)
THROTTLED, LOST = meta_failure(130429), Failure(Remedy.SETTLE, "lost")


@pytest.fixture
def dispatch():
    job = Send(at=NOW, message=ID, to=Sender())
    return OutgoingMessage(
        conversation=ConversationId(context="a", contact="b"), job=job, legs=[PartState(), PartState()]
    )


def shown(dispatch):
    dispatch.report_on(message := Message(id=ID, author="bot", at=NOW, delivery=Delivery.PENDING))
    return message.delivery


def test_a_failed_status_that_overtakes_the_acceptance_still_leads_to_a_retry(dispatch):
    attempt = dispatch.claim(0, NOW)
    dispatch.fail(attempt, THROTTLED, NOW, MINUTE)
    dispatch.advance(attempt, Delivery.ACCEPTED)
    dispatch.advance(attempt, Delivery.SENT)
    assert dispatch.next_part == 0


def test_a_status_that_overtakes_the_time_out_settles_the_send(dispatch):
    attempt = dispatch.claim(0, NOW + MINUTE)
    dispatch.advance(attempt, Delivery.SENT)
    dispatch.fail(attempt, LOST, NOW, MINUTE)
    assert (dispatch.next_part, dispatch.not_before) == (1, None)


def test_a_message_is_as_far_as_the_least_of_its_parts(dispatch):
    dispatch.advance(dispatch.claim(0, NOW), Delivery.READ)
    dispatch.advance(second := dispatch.claim(1, NOW), Delivery.SENT)
    assert shown(dispatch) is Delivery.SENT
    dispatch.fail(second, meta_failure(131026), NOW, MINUTE)
    assert shown(dispatch) is Delivery.FAILED


def test_the_limit_for_one_person_backs_off_by_fours_and_retries_end_after_a_day(dispatch):
    waits = []
    for _ in range(6):
        dispatch.fail(dispatch.claim(0, NOW), meta_failure(131056), NOW, MINUTE)
        waits.append((dispatch.not_before - NOW).total_seconds())
    assert waits == [1, 4, 16, 64, 256, 300]
    dispatch.fail(dispatch.claim(0, NOW), THROTTLED, NOW + timedelta(days=1), MINUTE)
    assert (dispatch.next_part, shown(dispatch)) == (None, Delivery.FAILED)


def test_a_takeover_does_not_call_cancelled_what_may_have_arrived(dispatch):
    dispatch.claim(0, NOW)
    dispatch.cancel()
    assert shown(dispatch) is Delivery.UNKNOWN
