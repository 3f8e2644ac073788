from datetime import UTC, datetime, timedelta

import pytest

from activities.adapters.whatsapp.meta.errors import failure_of
from domain.conversation.jobs import Send
from domain.messages import Delivery, Message, MessageId, Sender
from domain.session import ConversationId
from domain.whatsapp.failures import Failure, Remedy
from domain.whatsapp.outgoing import OutgoingMessage, PartState

NOW, MINUTE = datetime(2027, 1, 1, tzinfo=UTC), timedelta(minutes=1)
ID = MessageId(thread="s", position=1)
THROTTLED, LOST = failure_of(130429), Failure(Remedy.SETTLE, "lost")


@pytest.fixture
def outgoing():
    job = Send(at=NOW, message=ID, to=Sender())
    return OutgoingMessage(
        conversation=ConversationId(context="a", contact="b"), job=job, parts=[PartState(), PartState()]
    )


def shown(outgoing):
    outgoing.report_on(message := Message(id=ID, author="bot", at=NOW, delivery=Delivery.PENDING))
    return message.delivery


def test_a_failed_status_that_overtakes_the_acceptance_still_leads_to_a_retry(outgoing):
    attempt = outgoing.claim(0, NOW)
    outgoing.fail(attempt, THROTTLED, NOW, MINUTE)
    outgoing.advance(attempt, Delivery.ACCEPTED)
    outgoing.advance(attempt, Delivery.SENT)
    assert outgoing.next_part == 0


def test_a_status_that_overtakes_the_time_out_settles_the_send(outgoing):
    attempt = outgoing.claim(0, NOW + MINUTE)
    outgoing.advance(attempt, Delivery.SENT)
    outgoing.fail(attempt, LOST, NOW, MINUTE)
    assert (outgoing.next_part, outgoing.not_before) == (1, None)


def test_a_message_is_as_far_as_the_least_of_its_parts(outgoing):
    outgoing.advance(outgoing.claim(0, NOW), Delivery.READ)
    outgoing.advance(second := outgoing.claim(1, NOW), Delivery.SENT)
    assert shown(outgoing) is Delivery.SENT
    outgoing.fail(second, failure_of(131026), NOW, MINUTE)
    assert shown(outgoing) is Delivery.FAILED


def test_the_limit_for_one_person_backs_off_by_fours_and_retries_end_after_a_day(outgoing):
    waits = []
    for _ in range(6):
        outgoing.fail(outgoing.claim(0, NOW), failure_of(131056), NOW, MINUTE)
        waits.append((outgoing.not_before - NOW).total_seconds())
    assert waits == [1, 4, 16, 64, 256, 300]
    outgoing.fail(outgoing.claim(0, NOW), THROTTLED, NOW + timedelta(days=1), MINUTE)
    assert (outgoing.next_part, shown(outgoing)) == (None, Delivery.FAILED)


def test_a_takeover_does_not_call_cancelled_what_may_have_arrived(outgoing):
    outgoing.claim(0, NOW)
    outgoing.cancel()
    assert shown(outgoing) is Delivery.UNKNOWN
