from datetime import UTC, datetime, timedelta

import pytest

from activities.adapters.whatsapp.meta.errors import failure_of
from domain.conversation.jobs import Send
from domain.messages import Delivery, Message, MessageId, Sender
from domain.session import ConversationId
from domain.whatsapp.failures import Failure, Remedy
from domain.whatsapp.outgoing import OutgoingMessage, SendState

NOW, MINUTE = datetime(2027, 1, 1, tzinfo=UTC), timedelta(minutes=1)
ID = MessageId(thread="s", position=1)
THROTTLED, LOST = failure_of(130429), Failure(Remedy.SETTLE, "lost")


JOB = Send(at=NOW, message=ID, to=Sender())


@pytest.fixture
def outgoing():
    message = Message(id=ID, author="bot", at=NOW, delivery=Delivery.PENDING)
    outgoing = OutgoingMessage(message, SendState(conversation=ConversationId(context="a", contact="b")))
    outgoing.prepare(JOB, parts=2)
    return outgoing


def shown(outgoing):
    return outgoing.message.delivery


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
    assert (outgoing.next_part, outgoing.state.not_before) == (1, None)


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
        waits.append((outgoing.state.not_before - NOW).total_seconds())
    assert waits == [1, 4, 16, 64, 256, 300]
    outgoing.fail(outgoing.claim(0, NOW), THROTTLED, NOW + timedelta(days=1), MINUTE)
    assert (outgoing.next_part, shown(outgoing)) == (None, Delivery.FAILED)


def test_a_takeover_does_not_call_cancelled_what_may_have_arrived(outgoing):
    attempt = outgoing.claim(0, NOW)
    outgoing.cancel()
    assert shown(outgoing) is Delivery.UNKNOWN
    outgoing.fail(attempt, THROTTLED, NOW, MINUTE)
    assert (shown(outgoing), outgoing.next_part) == (Delivery.CANCELLED, None)


def test_a_broken_account_holds_a_message_for_a_day_and_its_state_stays_small(outgoing):
    now = NOW
    while outgoing.next_part == 0:
        assert shown(outgoing) is Delivery.PENDING
        outgoing.fail(outgoing.claim(0, now), failure_of(190), now, MINUTE)
        assert outgoing.state.not_before - now < MINUTE
        now = outgoing.state.not_before
    assert timedelta(days=1) <= now - NOW <= timedelta(days=1) + 2 * MINUTE
    assert shown(outgoing) is Delivery.FAILED
    assert len(outgoing.state.model_dump_json(exclude_defaults=True)) < 400


def test_a_retry_sends_only_the_part_that_failed_and_only_when_asked(outgoing):
    outgoing.advance(outgoing.claim(0, NOW), Delivery.READ)
    outgoing.fail(failed := outgoing.claim(1, NOW), failure_of(131026), NOW, MINUTE)
    outgoing.prepare(JOB, parts=2)
    assert outgoing.next_part is None
    outgoing.prepare(retry := JOB.model_copy(update={"at": NOW + MINUTE}), parts=2)
    assert (outgoing.next_part, shown(outgoing)) == (1, Delivery.PENDING)

    second = outgoing.claim(1, NOW)
    outgoing.fail(failed, failure_of(131026), NOW, MINUTE)
    assert outgoing.awaits(second)
    outgoing.fail(second, failure_of(131026), NOW, MINUTE)
    outgoing.prepare(retry, parts=2)
    assert (outgoing.next_part, shown(outgoing)) == (None, Delivery.FAILED)
